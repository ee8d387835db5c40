import type { DocumentSummary } from '../model/document.ts';
import type { Evidence } from '../model/evidence.ts';

export interface HeldPage extends DocumentSummary {
  /** The target's records of this page. */
  recordIds: readonly string[];
}

export interface PlanInput {
  held: readonly HeldPage[];
  /** By document id. A held page without an entry was not seen. */
  evidence: ReadonlyMap<string, Evidence>;
  /** No cap or limit was hit and every sitemap could be read. */
  complete: boolean;
  /** Where a page led in the last published crawl, or `undefined` if that is not known. */
  linksOf: (id: string) => readonly string[] | undefined;
  /** Pages that stay whatever the evidence, since they were not due and so nobody has looked. */
  notDue?: ReadonlySet<string>;
  /** Whether the target takes a page that was read well. Left out, it takes all. */
  wants?: (document: DocumentSummary) => boolean;
  forcePrune: boolean;
}
