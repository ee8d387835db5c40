import type { Hold, HoldCause } from './hold.ts';
import type { Expectation } from './job.ts';
import type { VisitPath } from './outcome.ts';
import type { Action } from './pipeline.ts';

/** All counts are of pages. */
export interface CrawlResult {
  /** Only `published` has written anything. `refused`: the guard against mass loss held the plan back. */
  status: 'published' | 'dry-run' | 'refused' | 'nothing-indexed';
  /** For `refused`, `nothing-indexed`, a run that held much and a delivery that failed: what happened and what to do next. */
  problem?: string;
  /** The `site` values that this run covers. */
  sites: string[];
  /** Good readings, changed or not. */
  indexed: number;
  /** Pages that left at least one target; in a dry run, that would. */
  removed: number;
  /** No cap or limit was hit and every sitemap could be read. */
  complete: boolean;
  /** Why the crawl is not complete, one phrase for each cause. */
  incompleteBecause: string[];
  /** What the crawl left unread although it knew of it. */
  omissions: Omission[];
  failures: PageNote[];
  gone: PageNote[];
  /** URLs of the crawled origins that a rule kept out. */
  skipped: PageNote[];
  /** How many visits took each path. */
  paths: Record<VisitPath, number>;
  /** With `revisit`: pages that were not requested, since they were not due. They count as they did last time. */
  notDue?: number;
  targets: TargetReport[];
  /** The changes that were held back, by cause. */
  holds: Hold[];
  /** One for each action of the job's pipelines. One may have failed although the crawl was published. */
  deliveries?: DeliveryReport[];
  /** One for each `expect`, once the crawl is published. */
  expectations?: ExpectationReport[];
  durationMs: number;
}

/** A result before the run has ended. */
export type RunSummary = Omit<CrawlResult, 'sites' | 'paths' | 'notDue' | 'durationMs'>;

export interface ExpectationReport extends Expectation {
  met: boolean;
  /** The URLs of the first three pages that the query finds. */
  hits: string[];
}

/** One kind of thing that was not read, and how to have it read. */
export interface Omission {
  kind: 'closed-pattern' | 'pdf-files' | 'frames' | 'partly-read' | 'one-page';
  /** What was left out, as a phrase. */
  reason: string;
  /** What to do about it, as a sentence. */
  remedy: string;
  /** The pages or files that it is about. */
  urls: string[];
}

export interface PageNote {
  url: string;
  rule: string;
  reason: string;
  /** The page whose link led here. */
  foundOn?: string;
}

/** The plan for one target, by URL. */
export interface TargetReport {
  /** Such as "the embedded index". */
  name: string;
  added: string[];
  changed: string[];
  unchanged: number;
  removed: { url: string; reason: string }[];
  /** Documents that stay as they were, although this run has no good reading of them. `cause` names a hold. */
  kept: { url: string; reason: string; cause?: HoldCause }[];
}

/** What a delivery did to its destination, in pages. */
export type Changed = Record<'written' | 'unchanged' | 'removed', number>;

/** It has those counts of changes that its kind of destination can tell. */
export interface DeliveryReport extends Partial<Changed> {
  pipeline: string;
  action: Action['kind'];
  /** A path, or a name that holds no secret. */
  destination: string;
  /** `withheld`: the crawl was not published. */
  status: 'delivered' | 'withheld' | 'failed';
  /** For `delivered`: the pages that the pipeline keeps. */
  pages?: number;
  /** For `failed`: what happened and what to do next. */
  problem?: string;
}
