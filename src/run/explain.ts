import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import type { Host } from '../crawl/hosts/host.ts';
import { composeText } from '../finalize/document.ts';
import { finalize } from '../finalize/finalize.ts';
import { roleOf, withMainText } from '../finalize/shares.ts';
import { foldersToProbe } from '../finalize/soft-404.ts';
import { createUrlGate, traceUrlGates } from '../gates/admit.ts';
import { type Classification, withHeaders } from '../load/classify.ts';
import type { LoadResult } from '../load/page-loader.ts';
import { Probes } from '../load/probes.ts';
import type { PageDocument } from '../model/document.ts';
import type { RunControls } from '../model/events.ts';
import type { Explanation } from '../model/explanation.ts';
import type { Job } from '../model/job.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { hasPublishedStore, openPublishedStore } from '../store/published-store.ts';
import { SitePages } from '../store/site-pages.ts';
import { mapOrigin } from '../url/map-origin.ts';
import { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { sanitizeUrl } from '../url/sanitize.ts';
import { faultsOf } from '../visit/faults.ts';
import { createLocalVisitor } from '../visit/local-visitor.ts';
import { withContext } from './context.ts';
import { openLoading } from './run.ts';

/** Takes one URL through the gates and a full load, as a crawl of the job's seeds would. It stores nothing. */
export function explainUrl(given: Job, address: string, controls: RunControls = {}): Promise<Explanation> {
  return withContext(given, controls, async (context) => {
    const { job, notices, secrets, hold } = context;
    const signal = context.stops.run;
    const { scope, loader } = await openLoading(
      context,
      hold(createLocalVisitor(job, (message) => notices.warn(message))),
    );
    const url = secrets.maskUrl(address);
    const known = { url, key: urlKey(url), lastCrawl: lastCrawlOf(job, url) };
    const seeds = job.seeds.filter((seed) => new URL(seed).origin === new URL(url).origin);
    const [unreachable] = await Promise.all(seeds.map((seed) => scope.addSeed(seed)));
    if (unreachable !== undefined) {
      return {
        ...known,
        gates: [{ rule: 'robots', refusal: unreachable }],
        outcome: { kind: 'failed', rule: 'robots', reason: unreachable },
      };
    }

    const gates = traceUrlGates(scope.rules, url);
    const refusal = createUrlGate(scope.rules)(url);
    if (refusal) return { ...known, gates, outcome: { kind: 'skipped', ...refusal } };

    const host = scope.hostOf(url) as Host;
    // The seed goes first, as in a crawl: its cookies and storage are what the page starts from.
    const seed = await loader.read(seeds[0] ?? url, host, signal, { captureSession: true });
    if (seed.visit.kind === 'loaded') host.session = seed.visit.session ?? host.session;
    const read = urlKey(seed.visit.url) === known.key ? seed : await loader.read(url, host, signal);
    const probes = new Probes(scope, loader);
    const { outcome, document } = await finalizePage(job, read.classifications[0], seed, scope, probes, signal);
    return { ...known, gates, outcome, ...describe(read, document, job, scope.rules) };
  });
}

/** Finalizes a crawl of just the seed and this page, which shows a soft 404 and makes the page's document. */
async function finalizePage(
  job: Job,
  found: Classification,
  seed: LoadResult,
  { rules }: CrawlScope,
  probes: Probes,
  signal: AbortSignal,
): Promise<{ outcome: Outcome; document?: PageDocument }> {
  if (found.outcome.kind !== 'indexed') return { outcome: found.outcome };
  const classifications = new Map(
    [seed.classifications[1] ?? seed.classifications[0], found].map((each) => [urlKey(each.url), each]),
  );
  const pages = new Map<string, PageRecord>();
  for (const [key, { url, outcome, text }] of classifications) pages.set(key, { key, url, depth: 0, outcome, text });
  const final = finalize({
    pages,
    readingOf: (key) => classifications.get(key)?.reading as NonNullable<Classification['reading']>,
    probes: await probes.of(foldersToProbe([...pages.values()], rules.scopes), signal),
    rules,
    naming: new Naming(job),
  });
  const key = urlKey(found.url);
  return { outcome: final.pages.get(key)?.outcome ?? found.outcome, document: final.documentOf(key) };
}

function describe(
  { visit, extraction }: LoadResult,
  document: PageDocument | undefined,
  job: Job,
  rules: UrlRules,
): Pick<Explanation, 'load' | 'page'> {
  const { path, hops, durationMs } = visit;
  const loaded = visit.kind === 'loaded' ? visit : undefined;
  const failed = (loaded ? faultsOf(loaded) : []).flatMap(({ kind, reason }) => (kind === 'exception' ? [] : reason));
  const load = {
    path,
    hops,
    durationMs,
    status: 'status' in visit ? visit.status : undefined,
    wait: loaded?.wait,
    failedRequests: failed,
    presses: loaded?.presses,
    unread: loaded?.unread,
  };
  if (!extraction) return { load };

  const { reading, links: linked } = loaded ? withHeaders(extraction, loaded) : extraction;
  const asRead = composeText(withMainText([{ reading, roles: reading.blocks.map(roleOf) }]));
  const { title, description, lang, content, sections, secondary } = document ?? { ...reading, ...asRead };
  const gate = createUrlGate(rules);
  const found = [...linked, ...(loaded?.routes ?? []).map((url) => ({ url, nofollow: false }))];
  const links = found.map(({ url, nofollow }) => ({
    url,
    refusal:
      nofollow && !job.ignoreRobots
        ? 'marked nofollow'
        : gate(mapOrigin(sanitizeUrl(url, job.sanitize), job.mapOrigins))?.reason,
  }));
  return { load, page: { title, description, lang, content, sections, secondary, links } };
}

function lastCrawlOf(job: Job, url: string): Explanation['lastCrawl'] {
  if (!hasPublishedStore(job.dataDir)) return undefined;
  const naming = new Naming(job);
  const store = openPublishedStore(job.dataDir);
  try {
    const page = new SitePages(store.db).page(naming.siteOf(url), naming.publicKey(urlKey(url)));
    return page && { outcome: page.outcome, path: page.path, foundOn: page.foundOn };
  } finally {
    store.close();
  }
}
