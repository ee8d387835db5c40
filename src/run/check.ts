import { tmpdir } from 'node:os';
import { compare } from '../check/baseline.ts';
import { fetchLinks } from '../check/fetch-links.ts';
import { Findings } from '../check/findings.ts';
import { mapStacks, takeScreenshots } from '../check/illustrate.ts';
import { InspectingVisitor } from '../check/inspecting-visitor.ts';
import { judgeSite } from '../check/judge-site.ts';
import { LinkFetcher } from '../check/link-fetcher.ts';
import { outcomesForVisitors } from '../check/outcomes.ts';
import { minPages } from '../check/page-rules.ts';
import { withSecondTry } from '../check/second-try.ts';
import { SiteGraph } from '../check/site-graph.ts';
import { whyUnreachable } from '../check/why-unreachable.ts';
import { openVisitor } from '../load/open-visitor.ts';
import { formatCount } from '../model/count.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import { type CheckJob, type CheckReport, type CheckResult, type Finding, failsOn } from '../model/finding.ts';
import type { PageNotes } from '../model/inspection.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Visitor } from '../model/visit.ts';
import { createTempDir } from '../runtime/temp-dir.ts';
import { NotesStore } from '../store/notes-store.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { type RunContext, withContext } from './context.ts';
import { type FinalizedRun, finalizeRun } from './finalize.ts';
import { openRun, type Run } from './run.ts';
import { closedPatternsOf } from './summarize.ts';
import { walk } from './walk.ts';

interface Examination extends Pick<FinalizedRun, 'caps' | 'limits'> {
  records: PageRecord[];
  pages: number;
  found: Finding[];
}

/** Loads every page in full and judges what a visitor would meet. All its state is in a folder that it removes. */
export function runCheck(job: CheckJob, controls: RunControls = {}): Promise<CheckReport> {
  const inTempDir = async (outer: RunContext): Promise<CheckReport> => {
    const { notices, secrets, stops, hold } = outer;
    const dataDir = hold(createTempDir('check')).path;
    const context = { ...outer, job: Object.freeze({ ...outer.job, dataDir, screenshotDir: outer.job.dataDir }) };
    const notes = hold(new NotesStore(dataDir));
    const browser = hold(await openVisitor({ ...context.job, inspect: true }, notices, stops.run));
    const retrying = job.crawl.maxRetries > 0 ? withSecondTry(browser, job.slowPageMs) : browser;
    const inspect = (visitor: Visitor): Visitor => new InspectingVisitor(visitor, notes, secrets, job.crawl.mapOrigins);
    const run = await openRun(context, retrying, hold(openPublishedStore(dataDir)), inspect);

    const startedAt = new Date();
    const report = await check(run, notes, job, startedAt).catch((error: unknown) => {
      if (error instanceof RenderCrawlError && error.code === 'login') return lockedOut(run, job, startedAt, error);
      throw error;
    });
    stops.run.throwIfAborted();
    return report;
  };
  return withContext(job.crawl, controls, inTempDir, tmpdir());
}

/** Follows the links that the crawl has passed over, and puts every page and link before the rules. */
async function examine(run: Run, notes: NotesStore, job: CheckJob): Promise<Examination> {
  const { frontier, scope, readings, stops } = run;
  const redirects = [...frontier.pages.values()].filter(({ redirect }) => redirect !== undefined);
  const {
    final,
    probes = [],
    caps,
    limits,
  } = await finalizeRun(
    run,
    redirects.some(({ depth }) => depth > 0),
  );
  const notesOf = (key: string): PageNotes | undefined => notes.get(key);
  const graph = new SiteGraph({
    pages: outcomesForVisitors({ final, probes, readingOf: (key) => readings.get(key), notesOf }, scope.rules),
    seeds: scope.rules.seeds,
    redirectTargets: new Set(redirects.flatMap(({ redirect }) => redirect?.to ?? [])),
    notesOf,
  });
  const fetched = await fetchLinks(new LinkFetcher(run, stops.probes), graph, job, scope, stops.probes);

  const findings = new Findings(job, [...scope.hosts.keys(), ...job.crawl.trustOrigins]);
  const site = { graph, fetched, hasAnchor: (key: string, name: string) => notes.hasAnchor(key, name) };
  const pages = judgeSite(site, { signedIn: scope.rules.signedIn, slowPageMs: job.slowPageMs }, findings);
  findings.add(minPages(graph.entrances()[0]?.url ?? '', pages, job.minPages), { trail: () => [] });
  return {
    records: [...graph.pages.values()],
    pages,
    found: findings.list(),
    caps: [...caps, ...findings.overflows],
    limits,
  };
}

async function check(run: Run, notes: NotesStore, job: CheckJob, startedAt: Date): Promise<CheckReport> {
  const { stops } = run;
  const { gaps } = await walk(run);
  for (const { reason, remedy } of closedPatternsOf(run.frontier.patterns.closed()))
    run.notices.info(`Not checked: ${reason}. ${remedy}`);
  const { records, pages, found, caps, limits } = await examine(run, notes, job);

  if (stops.probes.aborted) caps.push('--max-time stopped it before every link was judged');
  const unchecked = records.filter(({ outcome }) => outcome?.kind === 'skipped' && outcome.rule === 'refused-request');
  if (unchecked.length > 0) caps.push(`${formatCount(unchecked.length, 'page')} needed a request that was refused`);
  const incompleteBecause = [...caps, ...limits, ...gaps];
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

  await mapStacks(run.job, run.scope, run.discovery, [...findings, ...known], stops.probes);
  const screenshots = await takeScreenshots(
    run.scope,
    run.loader,
    notes,
    job.reports.html ? [...findings, ...known] : [],
    stops.probes,
  );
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
