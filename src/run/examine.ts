import { tmpdir } from 'node:os';
import { fetchLinks } from '../check/fetch-links.ts';
import { Findings } from '../check/findings.ts';
import { InspectingVisitor } from '../check/inspecting-visitor.ts';
import { judgeSite } from '../check/judge-site.ts';
import { LinkFetcher } from '../check/link-fetcher.ts';
import { LoadControl } from '../check/load-control.ts';
import { outcomesForVisitors } from '../check/outcomes.ts';
import { type PageVersion, pathOf, versionOf } from '../check/production.ts';
import { withSecondTry } from '../check/second-try.ts';
import { SiteGraph } from '../check/site-graph.ts';
import type { Finalized } from '../finalize/finalize.ts';
import { openVisitor } from '../load/open-visitor.ts';
import { formatCount } from '../model/count.ts';
import type { RunControls } from '../model/events.ts';
import type { CheckJob } from '../model/finding.ts';
import type { PageNotes } from '../model/inspection.ts';
import { originOf } from '../model/url-parts.ts';
import type { Visitor } from '../model/visit.ts';
import { createTempDir } from '../runtime/temp-dir.ts';
import { NotesStore } from '../store/notes-store.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { parseHttpUrl, requestUrl, urlKey } from '../url/normalize.ts';
import { type RunContext, withContext } from './context.ts';
import { finalizeRun } from './finalize.ts';
import { openRun, type Run } from './run.ts';
import { closedPatternsOf } from './summarize.ts';
import { walk } from './walk.ts';

/** A run that loads pages as a visitor gets them, and keeps notes of each. */
export type InspectingRun = Run & { notes: NotesStore };

/** One site after all of its pages and links have been before the rules. */
export interface Examination {
  /** Where the seeds have led. */
  origin: string;
  graph: SiteGraph;
  final: Finalized;
  findings: Findings;
  /** The URLs of the pages that were shown. */
  checked: string[];
  /** What kept the check from pages: the job's own caps, and all else. */
  caps: string[];
  gaps: string[];
}

/** All of the run's state is in a folder that is removed afterwards. */
export function withInspectingRun<Result>(
  job: CheckJob,
  controls: RunControls,
  work: (run: InspectingRun) => Promise<Result>,
): Promise<Result> {
  const inTempDir = async (outer: RunContext): Promise<Result> => {
    const { notices, secrets, stops, hold } = outer;
    const dataDir = hold(createTempDir('check')).path;
    const context = { ...outer, job: Object.freeze({ ...outer.job, dataDir, screenshotDir: outer.job.dataDir }) };
    const notes = hold(new NotesStore(dataDir));
    const browser = hold(await openVisitor({ ...context.job, inspect: true, a11y: job.a11y }, notices, stops.run));
    const {
      slowPageMs,
      crawl: { maxRetries, timeoutMs },
    } = job;
    const retrying =
      maxRetries > 0 ? withSecondTry(new LoadControl(browser, { timeoutMs, slowPageMs }), slowPageMs) : browser;
    const inspect = (visitor: Visitor): Visitor => new InspectingVisitor(visitor, notes, secrets, job);
    const run = await openRun(context, retrying, hold(openPublishedStore(dataDir)), inspect);
    const result = await work({ ...run, notes });
    stops.run.throwIfAborted();
    return result;
  };
  return withContext(job.crawl, controls, inTempDir, tmpdir());
}

/** `formerUrls` are production's. Their paths are visited even if nothing links to them, as are those of `--require`. */
export async function examine(run: InspectingRun, job: CheckJob, formerUrls: string[] = []): Promise<Examination> {
  const { frontier, scope, readings, stops, notes } = run;
  const { gaps } = await walk(run);
  const origin = originOf(scope.rules.seeds.at(-1) ?? job.crawl.seeds[0] ?? '');
  const required = job.requirements.flatMap(({ path }) => (path.includes('*') ? [] : path));
  await visitUnlinked(run, origin, [...required, ...formerUrls]);
  for (const { reason, remedy } of closedPatternsOf(frontier.patterns.closed()))
    run.notices.info(`Not checked: ${reason}. ${remedy}`);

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
  const site = {
    graph,
    fetched,
    final,
    formerKeys: new Set(formerUrls.map((url) => urlKey(origin + pathOf(url)))),
    hasAnchor: (key: string, name: string) => notes.hasAnchor(key, name),
  };
  const checked = judgeSite(site, { signedIn: scope.rules.signedIn, slowPageMs: job.slowPageMs }, findings);

  caps.push(...findings.overflows);
  if (stops.probes.aborted) caps.push('--max-time stopped it before every link was judged');
  const unchecked = [...graph.pages.values()].filter(
    ({ outcome }) => outcome?.kind === 'skipped' && outcome.rule === 'refused-request',
  );
  if (unchecked.length > 0) caps.push(`${formatCount(unchecked.length, 'page')} needed a request that was refused`);
  return { origin, graph, final, findings, checked, caps, gaps: [...limits, ...gaps] };
}

/** The pages that have text, by path. */
export function versionsOf({ graph, final }: Examination): Map<string, PageVersion> {
  const versions = new Map<string, PageVersion>();
  for (const { key, url, outcome, notes } of graph.shown()) {
    if (outcome.kind !== 'indexed' && outcome.rule !== 'duplicate') continue;
    versions.set(pathOf(key), versionOf({ ...final.documentOf(key), url }, notes.isNoindex));
  }
  return versions;
}

async function visitUnlinked({ frontier, crawler, stops }: Run, origin: string, addresses: string[]): Promise<void> {
  for (const address of addresses) {
    const url = parseHttpUrl(origin + pathOf(address));
    if (url && !frontier.pages.has(urlKey(url)))
      frontier.admit({ url: requestUrl(url), depth: 1, foundOn: address.startsWith('/') ? undefined : address });
  }
  if (addresses.length > 0) await crawler.drain(stops.visits);
  stops.run.throwIfAborted();
}
