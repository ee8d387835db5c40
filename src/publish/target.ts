import type { PageDocument } from '../model/document.ts';
import type { HeldPage, Plan } from './plan.ts';

/** A place that holds documents. Each gets a plan of its own, made against what it really holds. */
export interface Target {
  /** Such as "the embedded index". */
  name: string;
  /** The pages of those sites that render-crawl wrote, and no others. */
  list(sites: string[]): Promise<HeldPage[]>;
  /** Removes nothing unless every write has succeeded. `documentOf` is asked for one document at a time. */
  apply(plan: Plan, documentOf: (id: string) => PageDocument, signal: AbortSignal): Promise<void>;
}
