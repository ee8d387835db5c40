import type { Frame } from './inspection.ts';
import type { Job } from './job.ts';

export type Severity = 'error' | 'warning';

/** In the order of the reports. */
export const RULES = {
  'broken-link': { severity: 'error', summary: 'A link leads to no page or file' },
  'soft-404': {
    severity: 'error',
    summary: 'A link leads to the page that the site shows for addresses that do not exist',
  },
  'page-error': { severity: 'error', summary: 'A script threw an exception, or a page crashed' },
  'failed-request': { severity: 'error', summary: "One of the site's own scripts, styles, images or API calls failed" },
  'blank-page': { severity: 'error', summary: 'A page shows nothing' },
  timeout: { severity: 'error', summary: 'A page never finished loading' },
  'redirect-loop': { severity: 'error', summary: 'A link redirects for ever' },
  'login-required': { severity: 'error', summary: 'A page turned the check away or asked it to sign in' },
  'min-pages': { severity: 'error', summary: 'The crawl found too few pages' },
  'signed-out': { severity: 'error', summary: "The check's session is no longer accepted" },
  incomplete: { severity: 'error', summary: 'The check did not see the whole site' },
  unreachable: { severity: 'error', summary: 'No page could be checked' },
  'lost-page': { severity: 'error', summary: 'An address of production is dead, and not redirected' },
  'lost-content': { severity: 'error', summary: 'A page has lost most of the text that it has in production' },
  'forbidden-text': { severity: 'error', summary: 'A page shows a text that is forbidden' },
  'missing-element': { severity: 'error', summary: 'A page lacks an element that is required' },
  a11y: { severity: 'error', summary: 'A component has a serious fault of accessibility' },
  'api-error': { severity: 'warning', summary: 'An API answered with success, and with an error in its body' },
  'lost-anchor': { severity: 'warning', summary: 'A section of production can no longer be linked to' },
  'new-noindex': { severity: 'warning', summary: 'A page says noindex, and does not in production' },
  'console-error': { severity: 'warning', summary: 'A page logged an error or a hydration mismatch' },
  'broken-anchor': { severity: 'warning', summary: 'A link names a place that its page does not have' },
  'mixed-content': { severity: 'warning', summary: 'An https page loads something over http' },
  'missing-title': { severity: 'warning', summary: 'A page has no title' },
  'slow-page': { severity: 'warning', summary: 'The server kept a page waiting' },
  'third-party-failure': { severity: 'warning', summary: 'Another site failed to deliver' },
} as const satisfies Record<string, { severity: Severity; summary: string }>;

export type RuleName = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as RuleName[];

/** One thing that is wrong, however many pages show it. */
export interface Finding {
  rule: RuleName;
  severity: Severity;
  /** What is broken: a link's target, a request or a page. For an error of a script, the first page that has it. */
  url: string;
  message: string;
  /** The pages that link to it or show it, nearest to a seed first. A very long list is cut. */
  foundOn: string[];
  foundOnCount: number;
  /** The shortest way there by links, from a seed or else from a sitemap. */
  trail: string[];
  stack?: Frame[];
  /** What a baseline knows it by, together with the rule. It holds no host name, port or hash of the site's. */
  subject: string;
}

export type BaselineEntry = Pick<Finding, 'rule' | 'subject'>;

export interface Baseline {
  findings: BaselineEntry[];
  /** How many pages the check saw that wrote it. */
  pages?: number;
}

/** The pages at `path` must show an element that matches `selector`. */
export interface Requirement {
  path: string;
  selector: string;
}

/** Production itself, or a data directory with a crawl of it. */
export type Against = { origin: string } | { dataDir: string };

/** How a preview's pages differ from production's. */
export interface Changes {
  against: string;
  added: string[];
  /** By their URLs in production. They are dead or redirect now. */
  removed: string[];
  /** `diff` has the lines that went and came, each after `-` or `+`. A long one is cut. */
  changed: { url: string; diff: string[] }[];
}

export type FailOn = Severity | 'never';

export interface CheckJob {
  /** Its `dataDir` gets only the picture of a login that failed. */
  crawl: Job;
  failOn: FailOn;
  external: boolean;
  minPages: number;
  slowPageMs: number;
  requireComplete: boolean;
  a11y: boolean;
  against?: Against;
  requirements: Requirement[];
  disableRules: RuleName[];
  /** In place of the rules' own. */
  levels: Partial<Record<RuleName, Severity>>;
  /** Sources of regular expressions. */
  ignoreMessages: string[];
  ignoreUrls: string[];
  forbidTexts: string[];
  baseline?: { file: string; entries: BaselineEntry[]; pages?: number; update: boolean };
  /** The files to write. */
  reports: { junit?: string; sarif?: string; html?: string };
}

export interface CheckResult {
  /** `unreachable`: no seed let the check in, so it says nothing about the site. */
  status: 'passed' | 'failed' | 'unreachable';
  /** For `unreachable`: what happened and what to do next. */
  problem?: string;
  seeds: string[];
  failOn: FailOn;
  /** The pages that were loaded and inspected. */
  pages: number;
  /** Their URLs, nearest to a seed first. */
  checked: string[];
  /** Those that neither the baseline nor production has. Errors come first. */
  findings: Finding[];
  /** Those that one of them has. */
  known: Finding[];
  /** Entries of the baseline that were not found again. */
  mended: BaselineEntry[];
  /** URLs of the site that were left alone, as robots.txt or the guard demands, and pages that needed a refused request. */
  skipped: { url: string; rule: string; reason: string }[];
  complete: boolean;
  incompleteBecause: string[];
  /** The paths that a cap kept the check from, those of a kind that it never saw first. A very long list is cut. */
  unseen: string[];
  /** With `against`. */
  changes?: Changes;
  /** ISO 8601. */
  startedAt: string;
  durationMs: number;
}

/** For each finding that has one, the page to look at and a JPEG of it in base64. */
export type Screenshots = ReadonlyMap<Finding, { url: string; jpeg: string }>;

/** All that the reports are made from. */
export interface CheckReport {
  /** What kept the check from starting. */
  error?: Error;
  result: CheckResult;
  screenshots: Screenshots;
  /** What the baseline is to hold from now on, if it is to be updated. */
  baseline?: Baseline;
}

export function failsOn({ severity }: Pick<Finding, 'severity'>, level: FailOn): boolean {
  return level === 'warning' || level === severity;
}
