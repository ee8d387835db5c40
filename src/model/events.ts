import type { LoadPath, Outcome } from './outcome.ts';

export type CrawlEvent =
  | { type: 'notice'; level: 'info' | 'warning'; message: string }
  /** One URL was visited. An indexed page may yet turn out to be a duplicate or a soft 404. */
  | { type: 'page'; url: string; outcome: Outcome; path: LoadPath; durationMs: number; progress: Progress }
  | { type: 'phase'; phase: keyof typeof PHASE_NAMES };

export const PHASE_NAMES = { 'signing-in': 'Signing in', crawling: 'Crawling', publishing: 'Publishing' } as const;

export interface Progress {
  done: number;
  /** Waiting or under way. */
  queued: number;
  failed: number;
}

export type Listener = (event: CrawlEvent) => void;

export interface RunControls {
  /** Stops the run promptly. Nothing is pruned, the promise rejects with the signal's reason, and `resume` goes on. */
  signal?: AbortSignal;
  onEvent?: Listener;
}
