import type { ExportedPage } from '../model/article.ts';
import type { ComposedDocument } from '../model/document.ts';
import type { HintSource } from '../model/search-hints.ts';
import type { IndexedPage, Plan } from './plan/plan.ts';

/** What the page at an address is called in this run, unless it is of another site. */
export type PageNamer = (url: string) => Pick<IndexedPage, 'id' | 'site' | 'url'> | undefined;

/** Writes what must change together with the documents of the embedded index. */
export interface Alongside {
  /** Called after each document is written, while its page is still decoded. */
  afterDocument(id: string): void;
  afterAll(): Promise<void>;
}

/** A place that holds documents. Each gets a plan of its own, made against what it really holds. */
export interface Target {
  /** Such as "the embedded index". */
  name: string;
  /** For a target that takes only some of the pages. `read` is called only if the URL does not decide. */
  wants?: (url: string, read: () => ExportedPage) => boolean;
  /** The pages of those sites that render-crawl wrote, and those of docs-scraper that `namePage` claims. */
  list(sites: string[], namePage?: PageNamer): Promise<IndexedPage[]>;
  /**
   * Removes nothing unless every write has succeeded. `documentOf` is asked for one document at a time. The embedded
   * index runs `alongside` in its transaction.
   */
  apply(
    plan: Plan,
    documentOf: (id: string) => ComposedDocument,
    signal: AbortSignal,
    extras?: { alongside?: Alongside; hints?: HintSource },
  ): Promise<void>;
}
