import type { PressReport, Unread } from './controls.ts';
import type { Section } from './document.ts';
import type { LoadPath, Outcome } from './outcome.ts';
import type { Hop, WaitReport } from './visit.ts';

/** Why one URL is in the index or out of it. */
export interface Explanation {
  url: string;
  key: string;
  /** The URL gates in order, up to the first that refused. */
  gates: { rule: string; refusal?: string }[];
  /** What a crawl makes of it now. */
  outcome: Outcome;
  /** Absent when a gate kept the URL from being requested. */
  load?: {
    path: LoadPath;
    hops: Hop[];
    status?: number;
    durationMs: number;
    wait?: WaitReport;
    failedRequests: string[];
    presses?: PressReport[];
    unread?: Unread;
  };
  page?: {
    title: string;
    description: string;
    lang: string;
    content: string;
    sections: Section[];
    secondary?: string;
    links: { url: string; refusal?: string }[];
  };
  /** What the last published crawl recorded, which knows of duplicates and of the shortcuts. */
  lastCrawl?: { outcome: Outcome; path?: LoadPath; foundOn?: string };
}
