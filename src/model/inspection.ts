/** All that went wrong while a page was loaded as a visitor gets it. */
export interface Inspection {
  /** Uncaught exceptions and unhandled rejections. */
  exceptions: PageError[];
  consoleErrors: PageError[];
  requests: TroubledRequest[];
  /** What an https page asked for over http. */
  insecureUrls: string[];
  /** Requests that the crawl itself kept back, which the page may complain about. */
  withheld: { url: string; type: RequestType }[];
  /** A refused request whose answer the page needed, as `METHOD URL`. Page errors after the refusal are left out. */
  refused?: string;
  /** How long the site's own servers kept the page waiting before it was ready. */
  waitedMs: number;
  /** The fragments of the links that a script handles. */
  scriptedFragments?: string[];
  /** With `a11y`. */
  violations?: Violation[];
  /** A JPEG in base64 for each of the request's `spotlights`. */
  screenshots?: string[];
}

/** What a screenshot is to show: the element with this address, selector or text. With none, the top of the page. */
export interface Spotlight {
  url?: string;
  selector?: string;
  text?: string;
}

/** A rule of axe-core that a component breaks. `selector` finds one element of it in this page. */
export interface Violation {
  rule: string;
  help: string;
  component: string;
  selector?: string;
}

export interface PageError {
  message: string;
  /** The innermost call comes first. */
  stack: Frame[];
  /** An `Error` was thrown or logged, and not only a text. */
  isError?: boolean;
}

export interface Frame {
  name: string;
  file: string;
  /** Both count from 1. */
  line: number;
  column: number;
}

export type RequestType = 'script' | 'style' | 'image' | 'font' | 'media' | 'frame' | 'data';

/** A request that failed, or whose answer was HTML or told of an error, and that no later one made up for. */
export interface TroubledRequest {
  url: string;
  method: string;
  type: RequestType;
  /** From the page's origin or a trusted one. */
  own: boolean;
  status?: number;
  isHtml?: boolean;
  /** Why it did not arrive, as a phrase for a person. */
  error?: string;
  isUnanswered?: boolean;
  /** What its JSON says has gone wrong, under a status of success. */
  errorInBody?: string;
}

/** What a check keeps of one page that was shown. */
export interface PageNotes {
  title: string;
  links: NotedLink[];
  inspection: Inspection;
  isNoindex?: boolean;
  /** Each match of a forbidden pattern, with the words around it. */
  forbiddenTexts?: string[];
  /** The required selectors that match nothing visible. */
  missingElements?: string[];
}

export interface NotedLink {
  /** As it is to be requested. */
  url: string;
  /** The places in that page that are linked to, as written after `#`. */
  fragments: string[];
  isDownload?: boolean;
  isAction?: boolean;
  /** It is hidden, and nothing shows how a visitor would get to see it. */
  isOutOfReach?: boolean;
}
