import { guardedMeili, type Job, type MeiliDestination } from '../model/job.ts';
import type { ExpectationReport } from '../model/result.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import { search } from './search.ts';

const FIRST_HITS = 3;

/** Asks the index that visitors search: the Meilisearch that was published to, or else the embedded index. Paths are relative to `bases`. */
export async function checkExpectations(
  job: Job,
  bases: string[],
  published?: MeiliDestination,
): Promise<ExpectationReport[]> {
  const meili = published && { ...guardedMeili(published, job), optional: false };
  const reports: ExpectationReport[] = [];
  for (const { query, page } of job.expect ?? []) {
    const { hits } = await search({ text: query, limit: FIRST_HITS, dataDir: job.dataDir, meili });
    const wanted = new Set(bases.flatMap((base) => parseHttpUrl(page, base) ?? []).map(pageName));
    const offered = hits.flatMap((hit): { url: string }[] => hit.editions ?? [hit]);
    const met = offered.some(({ url }) => URL.canParse(url) && wanted.has(pageName(url)));
    reports.push({ query, page, met, hits: hits.map(({ url }) => url) });
  }
  return reports;
}

/** Of `/a`, `/a/` and `/a/index.html` the index keeps one, and the user need not know which. */
function pageName(url: string | URL): string {
  return urlKey(url).replace(/\/(?:index\.html?)?(?=$|[?#])/, '');
}
