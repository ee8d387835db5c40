import { tmpdir } from 'node:os';
import { compare } from '../check/baseline.ts';
import { examine } from '../check/examine.ts';
import { mapStacks, takeScreenshots } from '../check/illustrate.ts';
import { NoteTaker } from '../check/inspecting-visitor.ts';
import { withSecondTry } from '../check/second-try.ts';
import { capsHit, limitsHit } from '../crawl/shortfalls.ts';
import { Stops } from '../crawl/stops.ts';
import { openVisitor } from '../load/open-visitor.ts';
import { Parsers } from '../load/parsers.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import { type CheckJob, type CheckReport, type CheckResult, type Finding, failsOn } from '../model/finding.ts';
import type { PageRecord } from '../model/page-record.ts';
import { Notices } from '../runtime/notices.ts';
import { createTempDir } from '../runtime/temp-dir.ts';
import { NotesStore } from '../store/notes-store.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';
import { Resources } from './resources.ts';
import { createDiscovery, createRun, type Run } from './run.ts';
import { walk } from './walk.ts';
import { whyUnreachable } from './why-unreachable.ts';

/** Loads every page in full and judges what a visitor would meet. All its state is in a folder that it removes. */
export async function runCheck(job: CheckJob, { signal, onEvent }: RunControls = {}): Promise<CheckReport> {
  signal?.throwIfAborted();
  const resources = new Resources();
  const stops = resources.hold(new Stops(job.crawl, signal));
  const notices = new Notices((event) => {
    stops.watch(event);
    onEvent?.(event);
  });

  try {
    const dataDir = resources.hold(createTempDir('check')).path;
    const crawl = { ...job.crawl, dataDir, screenshotDir: job.crawl.dataDir };
    const notes = resources.hold(new NotesStore(dataDir));
    const loader = resources.hold(await openVisitor({ ...crawl, inspect: true }, notices, stops.run));
    const patient = crawl.maxRetries > 0 ? withSecondTry(loader, job.slowPageMs) : loader;
    const visitor = new NoteTaker(patient, notes, crawl.mapOrigins);
    const discovery = await createDiscovery(crawl, stops.visits);
    resources.hold(discovery.client);
    const parsers = resources.hold(new Parsers(crawl));
    const published = resources.hold(openPublishedStore(dataDir));
    const { capacity } = loader;
    const run = await createRun(crawl, { visitor, capacity, parsers, discovery, published, notices });
    resources.hold(run.store);
    visitor.mask = (visit) => run.scope.secrets.maskVisit(visit);

    const startedAt = new Date();
    const report = await check(run, notes, job, stops, startedAt).catch((error: unknown) => {
      if (error instanceof RenderCrawlError && error.code === 'login') return lockedOut(run, job, startedAt, error);
      throw error;
    });
    stops.run.throwIfAborted();
    return report;
  } catch (error) {
    throw stops.run.aborted ? stops.run.reason : asStoreError(error, tmpdir());
  } finally {
    await resources.close();
  }
}

async function check(run: Run, notes: NotesStore, job: CheckJob, stops: Stops, startedAt: Date): Promise<CheckReport> {
  run.notices.emit({ type: 'phase', phase: 'crawling' });
  const { gaps } = await walk(run, stops.visits);
  stops.run.throwIfAborted();
  const { records, pages, found, overflows } = await examine(run, notes, job, stops);

  const caps = [...capsHit(run), ...overflows];
  if (stops.probes.aborted) caps.push('--max-time stopped it before every link was judged');
  const incompleteBecause = [...caps, ...limitsHit(run), ...gaps];
  const coverage = { sawAll: caps.length === 0 && pages > 0, disableRules: job.disableRules };
  const isFailing = (findings: Finding[]): boolean => findings.some((finding) => failsOn(finding, job.failOn));
  const fails = !job.baseline?.update && isFailing(compare(found, job.baseline?.entries ?? [], coverage).findings);
  const problem = pages === 0 ? whyUnreachable(records, incompleteBecause, fails) : undefined;
  if (
    run.scope.rules.signedIn &&
    records.some(({ outcome }) => outcome?.kind === 'failed' && outcome.rule === 'login-wall')
  ) {
    run.notices.warn('The site asks the check to sign in, so its session has probably expired.');
  }
  const before = compare(problem === undefined ? found : [], job.baseline?.entries ?? [], coverage);
  const baseline = job.baseline?.update && problem === undefined ? before.next : undefined;
  const { findings, known } = baseline ? compare(found, baseline, coverage) : before;

  await mapStacks(run, [...findings, ...known], stops.probes);
  const screenshots = await takeScreenshots(run, notes, job.reports.html ? [...findings, ...known] : [], stops.probes);
  const verdict = isFailing(findings) ? 'failed' : 'passed';
  const result: CheckResult = {
    status: problem === undefined ? verdict : 'unreachable',
    problem,
    ...heading(run, job, startedAt),
    pages,
    findings,
    known,
    mended: before.mended,
    skipped: leftAlone(records),
    complete: incompleteBecause.length === 0,
    incompleteBecause,
  };
  return { result, screenshots, baseline };
}

/** A pipeline looks for its reports whatever has happened. */
function lockedOut(run: Run, job: CheckJob, startedAt: Date, error: RenderCrawlError): CheckReport {
  const nothing = { pages: 0, findings: [], known: [], mended: [], skipped: [] };
  const why = { problem: error.message, complete: false, incompleteBecause: ['signing in failed'] };
  const result: CheckResult = { status: 'unreachable', ...why, ...heading(run, job, startedAt), ...nothing };
  return { result, screenshots: new Map(), error };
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
  const untold = ['robots', 'action', 'sign-out', 'refused-request', 'trap', 'url-length', 'too-large'];
  return notes.filter(({ rule }) => untold.includes(rule)).sort((a, b) => (a.url < b.url ? -1 : 1));
}
