import { type PageVersion, type Production, pathOf, versionOf } from '../check/production.ts';
import { whyUnreachable } from '../check/why-unreachable.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import type { Against, CheckJob } from '../model/finding.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { withoutQuery } from '../model/url-parts.ts';
import { chooseSites } from '../store/choose-sites.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { urlKey } from '../url/normalize.ts';
import { examine, versionsOf, withInspectingRun } from './examine.ts';

/** Checks production as the preview will be checked, or reads its stored crawl. `problem` says why that gave no page. */
export async function readProduction(
  against: Against,
  job: CheckJob,
  controls: RunControls,
): Promise<Production | { problem: string }> {
  if ('dataDir' in against) return readStored(against.dataDir);
  const { origin } = against;
  const ownJob = { ...job, crawl: asAnyVisitor(job.crawl, origin) };
  return withInspectingRun(ownJob, controls, async (run) => {
    run.notices.info(`Reading ${origin}, to compare with.`);
    const examination = await examine(run, ownJob);
    const { graph, findings, caps, gaps } = examination;
    const [records, pages] = [[...graph.pages.values()], versionsOf(examination)];
    if (pages.size === 0)
      return { problem: `There is nothing to compare with on ${origin}. ${whyUnreachable(records, caps, false)}` };
    return {
      name: origin,
      pages,
      redirects: records.flatMap(({ url, redirect }) => (redirect && pages.has(pathOf(redirect.to)) ? url : [])),
      // What a stranger is kept from says nothing about a preview that is signed in.
      findings: findings.list().filter(({ rule }) => rule !== 'login-required' || !isSignedIn(job.crawl)),
      incompleteBecause: [...caps, ...gaps].map((cause) => `on ${origin}, ${cause}`),
    };
  });
}

/** Production gets none of the preview's secrets, and is read at a public site's pace and within its robots.txt. */
function asAnyVisitor(preview: Job, origin: string): Job {
  const moved = (url: string): string => origin + pathOf(url).replace(/^[^#]*/, withoutQuery);
  return {
    ...preview,
    seeds: preview.seeds.map(moved),
    sitemapSeeds: preview.sitemapSeeds?.map(moved),
    credentials: {},
    seedTokens: [],
    session: undefined,
    login: undefined,
    insecure: false,
    ownSite: false,
    ignoreRobots: false,
    delayMs: undefined,
    mapOrigins: {},
    publicUrl: undefined,
    waitForServerMs: undefined,
  };
}

function readStored(dataDir: string): Production {
  const sites = chooseSites(dataDir, undefined);
  if (sites.length > 1)
    throw new RenderCrawlError('usage', `To compare with ${dataDir}, it must hold one site, not ${sites.join(', ')}.`);
  const pages = new Map<string, PageVersion>();
  const store = openPublishedStore(dataDir);
  try {
    for (const document of store.documents(sites)) pages.set(pathOf(urlKey(document.url)), versionOf(document));
  } finally {
    store.close();
  }
  return { name: dataDir, pages, redirects: [], findings: [], incompleteBecause: [] };
}
