import type { RuleName } from '../model/finding.ts';
import type { Frame, Inspection } from '../model/inspection.ts';
import type { Outcome } from '../model/outcome.ts';

/** What a rule has seen in one place. Those that are alike become one finding. */
export interface Observation {
  rule: RuleName;
  url: string;
  message: string;
  stack?: Frame[];
  /** It is the same wherever this message comes up. Otherwise its URL tells it from others. */
  knownByMessage?: boolean;
  /** Stands in for the URL in that. */
  knownAs?: string;
}

/** An address that is linked to, and how following it ended, past all redirects. */
export interface LinkTarget {
  url: string;
  outcome: Outcome;
  /** It lies outside the crawl. */
  external: boolean;
}

/** A page that the browser showed. */
export interface Page {
  url: string;
  title: string;
  outcome: Outcome;
  inspection: Inspection;
}

export interface PageStandards {
  signedIn: boolean;
  slowPageMs: number;
}

export type TargetRule = (target: LinkTarget) => Observation[];
export type PageRule = (page: Page, standards: PageStandards) => Observation[];
