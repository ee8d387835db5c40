import { MeiliClient } from '../meili/client.ts';
import { guardedMeili, type Job, type MeiliDestination } from '../model/job.ts';
import type { ExpectationReport } from '../model/result.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import { search } from './search.ts';

const FIRST_HITS = 3;
/** Enough sections for three pages, unless one page has nearly all of them. */
const SECTIONS_ASKED = 100;

/** Asks the index that visitors search: the Meilisearch that was published to, or else the embedded index. Paths are relative to `bases`. */
export async function checkExpectations(
  job: Job,
  bases: string[],
  published?: Pick<Job, 'meili' | 'format'>,
): Promise<ExpectationReport[]> {
  const meili = published?.meili && guardedMeili(published.meili, job);

  async function firstPages(text: string): Promise<string[]> {
    if (meili && published?.format === 'docsearch') return pagesOfSections(meili, text);
    const named = meili && { ...meili, optional: false };
    const { hits } = await search({ text, limit: FIRST_HITS, dataDir: job.dataDir, meili: named });
    return hits.map(({ url }) => url);
  }

  const reports: ExpectationReport[] = [];
  for (const { query, page } of job.expect ?? []) {
    const hits = await firstPages(query);
    const wanted = new Set(bases.flatMap((base) => parseHttpUrl(page, base) ?? []).map(pageName));
    reports.push({ query, page, met: hits.some((url) => URL.canParse(url) && wanted.has(pageName(url))), hits });
  }
  return reports;
}

async function pagesOfSections(meili: MeiliDestination, text: string): Promise<string[]> {
  const { hits } = await new MeiliClient(meili).ask('search', (index) =>
    index.search<{ url?: unknown }>(text, { limit: SECTIONS_ASKED, attributesToRetrieve: ['url'] }),
  );
  const pages = hits.flatMap(({ url }) => (typeof url === 'string' && parseHttpUrl(url) ? pageOfSection(url) : []));
  return [...new Set(pages)].slice(0, FIRST_HITS);
}

/** Under a hash route, a link to a section names its heading in a parameter. */
function pageOfSection(url: string): string {
  return urlKey(url.replace(/(#[/!].*)[?&](?:id|anchor|section|heading|scrollTo)=(?!\d*$)[^&]*$/, '$1'));
}

/** Of `/a`, `/a/` and `/a/index.html` the index keeps one, and the user need not know which. */
function pageName(url: string | URL): string {
  return urlKey(url).replace(/\/(?:index\.html?)?(?=$|[?#])/, '');
}
