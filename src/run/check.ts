import { unmetRequirements } from '../check/assertions.ts';
import { compare } from '../check/baseline.ts';
import { mapStacks, takeScreenshots } from '../check/illustrate.ts';
import { findChanges, findLosses, type Preview, type Production } from '../check/production.ts';
import { unseenRoutes } from '../check/routes.ts';
import { fewerThanBefore, incomplete, minPages, signedOut } from '../check/site-rules.ts';
import { whyUnreachable } from '../check/why-unreachable.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import {
  type Changes,
  type CheckJob,
  type CheckReport,
  type CheckResult,
  type Finding,
  failsOn,
} from '../model/finding.ts';
import type { PageRecord } from '../model/page-record.ts';
import { urlKey } from '../url/normalize.ts';
import { type Examination, examine, type InspectingRun, versionsOf, withInspectingRun } from './examine.ts';
import { readProduction } from './read-production.ts';
import type { Run } from './run.ts';

/** Loads every page in full and judges what a visitor would meet. */
export async function runCheck(job: CheckJob, controls: RunControls = {}): Promise<CheckReport> {
  const startedAt = new Date();
  const production = job.against && (await readProduction(job.against, job, controls));
  return withInspectingRun(job, controls, async (run) => {
    if (production && 'problem' in production)
      return notChecked(run, job, startedAt, production.problem, 'production could not be read');
    return check(run, job, production, startedAt).catch((error: unknown) => {
      if (!(error instanceof RenderCrawlError) || error.code !== 'login') throw error;
      // A pipeline looks for its reports whatever has happened.
      return { ...notChecked(run, job, startedAt, error.message, 'signing in failed'), error };
    });
  });
}

async function check(
  run: InspectingRun,
  job: CheckJob,
  production: Production | undefined,
  startedAt: Date,
): Promise<CheckReport> {
  const formerUrls = production && [...[...production.pages.values()].map(({ url }) => url), ...production.redirects];
  const examination = await examine(run, job, formerUrls);
  const { graph, checked, caps, gaps } = examination;
  const records = [...graph.pages.values()];
  const incompleteBecause = [...caps, ...gaps, ...(production?.incompleteBecause ?? [])];
  const changes = production && compareWith(production, examination, run);
  judgeCoverage(run, job, examination, incompleteBecause);
  const found = examination.findings.list();

  const coverage = { sawAll: caps.length === 0 && checked.length > 0, disableRules: job.disableRules };
  const isFailing = (findings: Finding[]): boolean => findings.some((finding) => failsOn(finding, job.failOn));
  const before = compare(found, job.baseline?.entries ?? [], coverage, production?.findings);
  const fails = !job.baseline?.update && isFailing(before.findings);
  const problem = checked.length === 0 ? whyUnreachable(records, incompleteBecause, fails) : undefined;
  const mayUpdate = job.baseline?.update && problem === undefined && !found.some(({ rule }) => rule === 'signed-out');
  const baseline = mayUpdate ? { findings: before.next, pages: checked.length } : undefined;
  const { findings, known } = baseline ? compare(found, baseline.findings, coverage, production?.findings) : before;
  if (
    run.scope.rules.signedIn &&
    records.some(({ outcome }) => outcome?.kind === 'failed' && outcome.rule === 'login-wall')
  )
    run.notices.warn('The site asks the check to sign in, so its session has probably expired.');

  const shown = problem === undefined ? [...findings, ...known] : [];
  await mapStacks(run.job, run.scope, run.discovery, shown, run.stops.probes);
  const screenshots = await takeScreenshots(
    run,
    job.reports.html ? shown : [],
    examination.findings.spotlights,
    run.stops.probes,
  );
  const head = heading(run, job, startedAt);
  const verdict = {
    status: isFailing(findings) ? 'failed' : 'passed',
    findings,
    known,
    mended: before.mended,
  } as const;
  const result: CheckResult = {
    ...(problem === undefined ? verdict : unreachable(head, problem)),
    ...head,
    pages: checked.length,
    checked,
    skipped: leftAlone(records),
    complete: incompleteBecause.length === 0,
    incompleteBecause,
    unseen: unseenRoutes(records),
    changes: problem === undefined ? changes : undefined,
  };
  return { result, screenshots, baseline };
}

/** Adds what the pages have lost to the findings, and gives all that has changed. */
function compareWith(production: Production, examination: Examination, { notes }: InspectingRun): Changes {
  const { origin, graph, findings } = examination;
  const preview: Preview = {
    pages: versionsOf(examination),
    hasAnchor: ({ url }, name) => notes.hasAnchor(urlKey(url), name),
    isRemoved(path) {
      const { outcome, redirect } = graph.pages.get(origin + path) ?? {};
      return outcome?.kind === 'gone' || redirect !== undefined;
    },
  };
  for (const loss of findLosses(production, preview))
    findings.add([loss], { foundOn: loss.url, trail: () => graph.trailTo(urlKey(loss.url)) });
  return findChanges(production, preview);
}

/** Adds the findings that say that the check has not seen what it was to see. */
function judgeCoverage(
  { scope }: Run,
  job: CheckJob,
  { origin, graph, findings, checked, caps }: Examination,
  incompleteBecause: string[],
): void {
  const seed = graph.entrances()[0]?.url ?? '';
  const asksForPassword = (url: string): boolean => graph.pages.get(urlKey(url))?.text?.asksForPassword === true;
  const signs = {
    hasDroppedSession: scope.login?.wasDropped === true,
    showsOnlySignIn: scope.login !== undefined && checked.length > 0 && checked.every(asksForPassword),
  };
  const remembered = job.baseline?.update || caps.length > 0 ? undefined : job.baseline?.pages;
  // A page that redirects is held against the rules for both of its addresses.
  const redirected = [...graph.pages.values()].filter(({ redirect }) => redirect && graph.pages.get(redirect.to)?.text);
  const observations = [
    ...signedOut(seed, signs),
    ...minPages(seed, checked.length, job.minPages),
    ...fewerThanBefore(seed, checked.length, remembered),
    ...(job.requireComplete ? incomplete(seed, incompleteBecause) : []),
    ...unmetRequirements(job.requirements, [...checked, ...redirected.map(({ url }) => url)], origin),
  ];
  findings.add(observations, { trail: () => [] });
}

function notChecked(run: Run, job: CheckJob, startedAt: Date, problem: string, cause: string): CheckReport {
  const head = heading(run, job, startedAt);
  const nothing = { pages: 0, checked: [], skipped: [], unseen: [], complete: false, incompleteBecause: [cause] };
  return { result: { ...unreachable(head, problem), ...head, ...nothing }, screenshots: new Map() };
}

/** It is a finding too, so that a program that only looks for those does not pass a site that is down. */
function unreachable(
  { seeds: [url = ''] }: Pick<CheckResult, 'seeds'>,
  problem: string,
): Pick<CheckResult, 'status' | 'problem' | 'findings' | 'known' | 'mended'> {
  const nowhere = { foundOn: [], foundOnCount: 0, trail: [] };
  const finding: Finding = { rule: 'unreachable', severity: 'error', url, message: problem, subject: '/', ...nowhere };
  return { status: 'unreachable', problem, findings: [finding], known: [], mended: [] };
}

function heading(
  { job: { seeds }, scope }: Run,
  { failOn }: CheckJob,
  startedAt: Date,
): Pick<CheckResult, 'seeds' | 'failOn' | 'startedAt' | 'durationMs'> {
  return {
    seeds: seeds.map((seed) => scope.secrets.maskUrl(seed)),
    failOn,
    startedAt: startedAt.toISOString(),
    durationMs: Date.now() - startedAt.getTime(),
  };
}

function leftAlone(records: PageRecord[]): CheckResult['skipped'] {
  const notes = records.flatMap(({ url, outcome }) =>
    outcome?.kind === 'skipped' || (outcome?.kind === 'failed' && outcome.rule === 'too-large')
      ? [{ url, rule: outcome.rule, reason: outcome.reason }]
      : [],
  );
  const untold = [
    'robots',
    'action',
    'sign-out',
    'refused-request',
    'trap',
    'closed-pattern',
    'url-length',
    'too-large',
  ];
  return notes.filter(({ rule }) => untold.includes(rule)).sort((a, b) => (a.url < b.url ? -1 : 1));
}
