import type { Progress } from '../model/events.ts';
import type { Policy } from './posted/admit.ts';
import type { Definition } from './posted/vault.ts';
import type { Entry, Run } from './schemas.ts';

/** The one message to a crawl's process, besides `'stop'`. */
export interface CrawlTask {
  /** As it was before this start. */
  run: Run;
  definition: Definition;
  policy: Policy;
}

export type CrawlExit =
  | { kind: 'ended'; run: Pick<Run, 'status' | 'reason'> & Partial<Pick<Run, 'counts' | 'complete'>>; stack?: string }
  /** It can be resumed. */
  | { kind: 'interrupted' }
  | { kind: 'locked' };

export interface CrawlMessage {
  entries: Entry[];
  progress?: Progress;
  /** In the last report only. */
  exit?: CrawlExit;
}
