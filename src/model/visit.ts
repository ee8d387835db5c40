import type { PressReport, Unread } from './controls.ts';
import type { Inspection, Spotlight } from './inspection.ts';
import type { Job } from './job.ts';
import type { LoadPath } from './outcome.ts';
import type { Extraction } from './page-content.ts';
import type { PdfProblem } from './pdf.ts';
import type { ScriptReport } from './questions.ts';
import type { Cookie, Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import type { Refusal, UrlRules } from './url-rules.ts';

/** Requests and visits are JSON, so a visitor may run on another machine. */
export interface Visitor {
  /** Whatever a page does is a kind of `Visit`. This rejects only on `signal`, or when there is no browser or worker. */
  visit(request: VisitRequest, signal: AbortSignal): Promise<Visit>;
  /** Left out, it is this machine's. */
  readonly capacity?: Capacity;
  close(): Promise<void>;
}

/** How many visits can be under way at once. */
export interface Capacity {
  readonly tabs: number;
  /** Over plain HTTP. */
  readonly requests: number;
  /** For one that changes, as workers come and go. */
  onChange?(listener: () => void): void;
}

export type NetworkSettings = Pick<Job, 'userAgent' | 'proxy' | 'insecure' | 'publicOnly'> &
  Pick<Job, 'credentials' | 'seedTokens' | 'session' | 'login' | 'allowRequests' | 'linearPatterns'>;

/** What stays the same for every visit of a run. */
export type VisitSettings = NetworkSettings &
  Pick<
    Job,
    | 'timeoutMs'
    | 'concurrency'
    | 'waitFor'
    | 'explore'
    | 'locale'
    | 'blockTelemetry'
    | 'block'
    | 'browserPath'
    | 'headed'
    | 'trustOrigins'
    | 'mapOrigins'
  > & {
    /** Pages are loaded as a visitor gets them, with images and fonts, and all that goes wrong is recorded. */
    inspect?: boolean;
    /** With `inspect`: axe-core runs on each page. */
    a11y?: boolean;
  };

export interface VisitRequest {
  url: string;
  path: Exclude<LoadPath, 'revalidated' | 'not-due'>;
  /** Every hop passes these before it is requested. */
  rules: UrlRules;
  /** The least time since the last request for a page of this origin. */
  spacingMs: number;
  /** Lets a worker extract a page that it has rendered. It then sends the snapshot only with `captureSource`. */
  extract?: Pick<Job, 'content' | 'remove' | 'select' | 'files'>;
  /** The cookies and storage to start from. */
  session?: Session;
  /** Asks for the cookies and storage that the page leaves. */
  captureSession?: boolean;
  /** Asks for what the shortcuts learn from: the page's source, and a validator for each resource. */
  captureSource?: boolean;
  /** `full`: asks for what the page's scripts want to know of it. */
  observeScripts?: boolean;
  /** With `inspect`: asks for a picture of each of these in the page. */
  spotlights?: Spotlight[];
  /** Waits at least this long for each request to the site, also for one that other pages waited for in vain. */
  minWaitMs?: number;
  /** `plain`: makes the request conditional, so that it may be `answered` with 304. */
  validator?: Validator;
  /** `in-app`: the boots that may show the route. If no free tab runs one of them, it is a full load. */
  boots?: string[];
}

/** Tells later whether a response is still the same. */
export interface Validator {
  etag?: string;
  lastModified?: string;
  /** The SHA-256 of the body. */
  hash?: string;
}

export interface Hop {
  /** Where the hop leads. */
  url: string;
  /** The HTTP status that caused it; absent for a script or a refresh. */
  status?: number;
}

export type Visit = VisitEnd & {
  url: string;
  path: LoadPath;
  hops: Hop[];
  durationMs: number;
  /** `plain`, with `captureSession`: the cookies that its answers have set. */
  setCookies?: Cookie[];
};

export type VisitEnd =
  | LoadedPage
  /** An answer that holds no page to read: an error status, a file, a 204. */
  | { kind: 'answered'; status: number; headers: Record<string, string> }
  /** The last hop was not requested. */
  | { kind: 'refused-hop'; refusal: Refusal }
  | VisitFailure;

export interface VisitFailure {
  kind: 'failed';
  rule: 'network' | 'timeout' | 'crash' | 'too-large' | 'redirect-loop' | 'private-address';
  reason: string;
  /** With `inspect`, for a page that was shown and then timed out. */
  inspection?: Inspection;
}

export interface LoadedPage {
  kind: 'loaded';
  status: number;
  headers: Record<string, string>;
  /** Where the page ended. */
  address: string;
  /** From a browser. A plain visit has only `source`, which is parsed off the main thread. */
  snapshot?: Snapshot;
  /** What a worker has made of the snapshot. `hrefs` are where the page links to, as written. */
  extracted?: { extraction: Extraction; hrefs: string[] };
  /** It is a PDF file, and the snapshot is made of its text. */
  pdf?: { problem?: PdfProblem };
  /** The HTML that the server sent. */
  source?: string;
  /** Names the full load that started the app, if the page has a router. `fetchedBefore` is what it asked for earlier. */
  boot?: { id: string; fetchedBefore: Resource[] };
  /** The page ran a worker, whose requests are not among `resources`. */
  usedWorker?: boolean;
  /** The scripts, styles, frames and data that the page asked for. */
  resources: Resource[];
  /** Those that were not sent: for `--block`, for hanging on other pages, or as writes that a click set off. */
  withheld?: Resource[];
  /** With `observeScripts`. */
  scripts?: ScriptReport;
  /** Uncaught exceptions. */
  errors: string[];
  /** Addresses that the page went for by script, or when something was clicked. */
  routes: string[];
  wait?: WaitReport;
  presses?: PressReport[];
  unread?: Unread;
  session?: Session;
  /** With `inspect`. */
  inspection?: Inspection;
}

export interface Resource {
  url: string;
  method: string;
  type: 'script' | 'style' | 'frame' | 'data' | 'socket';
  /** From the page's origin or a trusted one. */
  own: boolean;
  /** Tells two requests to one address apart by what they sent. */
  bodyHash?: string;
  /** Absent when no answer came. */
  status?: number;
  /** Why it did not arrive whole. */
  error?: string;
  /** Its body had begun to arrive, and then fell silent. */
  isStalled?: boolean;
  /** The page wanted a script, a style sheet or a data file, and got HTML. */
  isHtml?: boolean;
  /** It was a write, and the page got an empty success in place of the site's answer. */
  refused?: boolean;
  validator?: Validator;
}

export interface WaitReport {
  /** How often each kind of work was waited for, such as `{ request: 2, timer: 1 }`. */
  awaited: Record<string, number>;
  /** How far the page's clock was moved to run timers early. */
  skippedMs: number;
  /** Work that was still open and was judged to be background. */
  open: string[];
}
