import type { RuleName } from '../model/finding.ts';
import type { Frame, PageNotes, Spotlight } from '../model/inspection.ts';
import type { Outcome } from '../model/outcome.ts';

/** What a rule has seen in one place. Those that are alike become one finding. */
export interface Observation {
  rule: RuleName;
  url: string;
  message: string;
  stack?: Frame[];
  /** Observations with the same message are one finding. By default, those with the same URL are. */
  knownByMessage?: boolean;
  /** Takes the place of the URL when observations are grouped into findings. */
  knownAs?: string;
  /** With `knownByMessage`: each route gets a finding of its own. */
  route?: string;
  /** It troubles no visitor here, so it is only a warning unless it does elsewhere. */
  isMinor?: boolean;
  /** What its screenshot marks. By default that is the element with its URL. */
  spotlight?: Spotlight;
}

/** An address that is linked to, and how following it ended, past all redirects. */
export interface LinkTarget {
  url: string;
  outcome: Outcome;
  /** It lies outside the crawl. */
  external: boolean;
}

/** A page that the browser showed. */
export interface Page extends Omit<PageNotes, 'links'> {
  url: string;
  outcome: Outcome;
  /** Its text without what the site has around every page's. */
  ownLines: () => string[];
  /** False if it has so much text that `ownLines` need not be asked. */
  mayBeShort: boolean;
  /** Another address shows the very same text. */
  readsAsAnother: boolean;
  asksForPassword: boolean;
}

export interface PageStandards {
  signedIn: boolean;
  slowPageMs: number;
}

export type TargetRule = (target: LinkTarget) => Observation[];
export type PageRule = (page: Page, standards: PageStandards) => Observation[];
