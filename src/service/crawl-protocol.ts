import type { Progress } from '../model/events.ts';
import type { Policy } from './posted/admit.ts';
import type { Definition } from './posted/vault.ts';
import type { Entry, Run } from './schemas.ts';

/** The one message to a crawl's process, besides `'stop'`. */
export interface CrawlTask {
  /** The run as it was before this attempt. */
  run: Run;
  definition: Definition;
  policy: Policy;
}

export type CrawlExit =
  | { kind: 'ended'; run: Pick<Run, 'status' | 'reason'> & Partial<Pick<Run, 'counts' | 'complete'>>; stack?: string }
  /** The run can be resumed. */
  | { kind: 'interrupted' }
  | { kind: 'locked' };

export interface CrawlMessage {
  entries: Entry[];
  progress?: Progress;
  /** In the last message only. */
  exit?: CrawlExit;
}
