import type { Frame } from './inspection.ts';
import type { Job } from './job.ts';

export type Severity = 'error' | 'warning';

/** In the order of the reports. */
export const RULES = {
  'broken-link': { severity: 'error', summary: 'A link leads to no page or file' },
  'soft-404': { severity: 'error', summary: 'A link leads to the page that the site shows for a made-up address' },
  'page-error': { severity: 'error', summary: 'A script threw an exception that nothing caught' },
  'failed-request': { severity: 'error', summary: "One of the site's own scripts, styles, images or API calls failed" },
  'blank-page': { severity: 'error', summary: 'A page shows nothing' },
  timeout: { severity: 'error', summary: 'A page never finished loading' },
  'redirect-loop': { severity: 'error', summary: 'A link redirects for ever' },
  'login-required': { severity: 'error', summary: 'A page turned the check away or asked it to sign in' },
  'min-pages': { severity: 'error', summary: 'The crawl found too few pages' },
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

export type FailOn = Severity | 'never';

export interface CheckJob {
  /** Its `dataDir` gets only the picture of a login that failed. */
  crawl: Job;
  failOn: FailOn;
  external: boolean;
  minPages: number;
  slowPageMs: number;
  disableRules: RuleName[];
  /** Sources of regular expressions. */
  ignoreMessages: string[];
  ignoreUrls: string[];
  baseline?: { file: string; entries: BaselineEntry[]; update: boolean };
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
  /** Those that the baseline does not hold. Errors come first. */
  findings: Finding[];
  /** Those that it does. */
  known: Finding[];
  /** Entries of the baseline that were not found again. */
  mended: BaselineEntry[];
  /** URLs of the site that were left alone, as robots.txt or the guard demands, and pages that needed a refused request. */
  skipped: { url: string; rule: string; reason: string }[];
  complete: boolean;
  incompleteBecause: string[];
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
  baseline?: BaselineEntry[];
}

export function failsOn({ severity }: Pick<Finding, 'severity'>, level: FailOn): boolean {
  return level === 'warning' || level === severity;
}
