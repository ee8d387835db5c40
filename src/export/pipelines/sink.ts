import type { PageSet } from '../../model/article.ts';
import type { Job } from '../../model/job.ts';
import type { Pipeline } from '../../model/pipeline.ts';
import type { Changed } from '../../model/result.ts';
import type { PublishedStore } from '../../store/published-store.ts';

/** An action whose destination has been checked, and that delivers from the published state. */
export interface Sink {
  /** A path, or a name that holds no secret. */
  destination: string;
  deliver(batch: Batch): Promise<Partial<Changed> & { destination?: string }>;
}

export interface SinkContext {
  job: Job;
  pipeline: Pipeline;
  signal: AbortSignal;
  warn: (message: string) => void;
}

export interface Batch {
  published: PublishedStore;
  sites: string[];
  /** Those that the pipeline keeps. */
  pages: PageSet;
  /** The URLs of the published pages that its conditions leave out. */
  leftOut: ReadonlySet<string>;
  /** Whether a URL is this job's to judge: another job may have crawled another folder of the site. */
  covers: (url: string) => boolean;
}
