import { closest } from 'fastest-levenshtein';
import type { SearchParams } from 'meilisearch';
import { INTERACTIVE, MeiliClient, quoteForFilter } from '../meili/client.ts';
import { MeiliError } from '../meili/error.ts';
import type { Section } from '../model/document.ts';
import type { MeiliDestination } from '../model/job.ts';
import { FILTERS, type IndexOverview, MAX_COUNTED, type SearchQuery, type SearchResult } from '../model/search.ts';
import { cleanText } from '../store/text.ts';
import { type FoundPage, hitOf } from './hit.ts';
import { overviewOf } from './overview.ts';
import { keywordsOf } from './rewordings.ts';
import { findTerms, type Term, termsOf } from './terms.ts';

/** A shared index may hold documents of any shape. */
type Found = Partial<Record<(typeof RETRIEVED)[number], unknown>> & { _formatted?: Record<string, unknown> };

/** The last two name the page of a section record, which `--format docsearch` writes. */
const RETRIEVED = [
  'url',
  'title',
  'site',
  'description',
  'content',
  'sections',
  'secondary',
  'hierarchy_lvl1',
  'hierarchy_lvl0',
] as const;

/** The highlight tag on both sides of a match. Unicode sets it aside for such use, so no text holds it. */
const MARK = '\ufdd0';
/** Makes up for hits that are dropped: those of other shapes, and further records of one page. */
const SPARE_HITS = 10;

export async function searchMeili(destination: MeiliDestination, query: SearchQuery): Promise<SearchResult> {
  const meili = await connect(destination);
  // Meilisearch drops words from the end, which would leave only "how do I" of a question.
  const text = keywordsOf(query.text);
  if (text === undefined || (await ask(meili, query, { hitsPerPage: 0, matchingStrategy: 'all' })).total > 0)
    return find(meili, query);
  const result = await find(meili, { ...query, text });
  return { ...result, corrections: result.total > 0 ? [text] : [] };
}

async function find(meili: MeiliClient, query: SearchQuery): Promise<SearchResult> {
  const { text, site, limit, page = 1 } = query;
  const terms = termsOf(text);
  // Meilisearch answers a query without words with every document. It is still sent, so that errors surface.
  const wanted = terms.length > 0 ? limit : 0;

  let answer = await ask(meili, query, { hitsPerPage: wanted });
  if (page === 1 && pagesIn(answer.found, site).length < answer.found.length) {
    answer = await ask(meili, query, { hitsPerPage: wanted + SPARE_HITS });
  }
  const { found, total } = answer;
  const usable = pagesIn(found, site);
  const pages = usable.slice(0, limit);

  // To mark matches Meilisearch reads each page whole, which takes far longer than the search. So it is asked
  // for them only when it has found something other than the words as they were typed.
  const matched = areExplained(pages, terms) ? terms : withSpellings(terms, await markedWords(meili, query));
  return {
    source: meili.name,
    hits: pages.map((shown) => hitOf(shown, matched)),
    total: wanted === 0 ? 0 : Math.min(total - (found.length - usable.length), MAX_COUNTED),
    corrections: [],
  };
}

export async function describeMeili(destination: MeiliDestination): Promise<IndexOverview> {
  const meili = await connect(destination);
  // Naming a field that is not filterable is an error, and a search-only key cannot ask which are.
  const { facetDistribution, estimatedTotalHits } = await meili.ask(
    'search',
    (index) => index.search('', { facets: ['*'], limit: 0 }),
    INTERACTIVE,
  );
  return overviewOf(meili.name, estimatedTotalHits === 0, (name) => Object.keys(facetDistribution?.[name] ?? {}));
}

async function connect(destination: MeiliDestination): Promise<MeiliClient> {
  const meili = new MeiliClient(destination);
  if (destination.optional) await meili.greet();
  return meili;
}

async function ask(
  meili: MeiliClient,
  query: SearchQuery,
  wishes: Pick<SearchParams, 'attributesToHighlight' | 'matchingStrategy'> & { hitsPerPage: number },
): Promise<{ found: Found[]; total: number }> {
  const filter = FILTERS.flatMap((name) => {
    const value = query[name];
    return value ? [`${name} = ${quoteForFilter(cleanText(value))}`] : [];
  });
  const parameters = {
    filter,
    page: query.page ?? 1,
    attributesToRetrieve: [...RETRIEVED],
    ...wishes,
    highlightPreTag: MARK,
    highlightPostTag: MARK,
  };
  try {
    const { hits, totalHits } = await meili.ask(
      'search',
      (index) => index.search<Found, typeof parameters>(plainQuery(query.text), parameters),
      INTERACTIVE,
    );
    return { found: hits, total: totalHits };
  } catch (error) {
    // `version` becomes filterable with the first page that has one.
    const lacksVersions = query.version && error instanceof MeiliError && error.fault.code === 'invalid_search_filter';
    if (lacksVersions) return { found: [], total: 0 };
    throw error;
  }
}

/** Newer servers take `-word` to mean "without this word", which would hide the page about a command's flag. */
function plainQuery(text: string): string {
  return cleanText(text).replace(/(?<=^|\s)-+/g, '');
}

/** A filter ignores case, so the site is checked again. */
function pagesIn(found: Found[], site: string | undefined): FoundPage[] {
  return found
    .map((record) => ({
      url: asText(record.url),
      title: asText(record.title ?? record.hierarchy_lvl1 ?? record.hierarchy_lvl0),
      site: asText(record.site),
      description: asText(record.description),
      content: asText(record.content),
      sections: Array.isArray(record.sections) ? record.sections.filter(isSection) : [],
      secondary: asText(record.secondary),
    }))
    .filter((page) => page.url !== '' && (!site || page.site === site))
    .filter((page, position, all) => all.findIndex(({ url }) => url === page.url) === position);
}

/** Whether the terms as typed explain the hits: each page holds some term, and each term is on some page. */
function areExplained(pages: FoundPage[], terms: Term[]): boolean {
  const matches = pages.map(({ title, description, content, secondary }) =>
    findTerms([title, description, content, secondary].join('\n'), terms),
  );
  const seen = new Set(matches.flat().map(({ term }) => term));
  return pages.length === 0 || (seen.size === terms.length && matches.every(({ length }) => length > 0));
}

async function markedWords(meili: MeiliClient, query: SearchQuery): Promise<string[]> {
  const attributesToHighlight = ['title', 'description', 'content', 'secondary'];
  const { found } = await ask(meili, query, { hitsPerPage: query.limit, attributesToHighlight });
  return found
    .flatMap(({ _formatted }) => attributesToHighlight.map((name) => asText(_formatted?.[name])))
    .flatMap((text) => text.split(MARK).filter((_, position) => position % 2 === 1));
}

/** Meilisearch also matches typos, synonyms and parts of words. Each joins the term that it is most like. */
function withSpellings(terms: Term[], marked: string[]): Term[] {
  const typed = terms.flatMap(({ spellings }) => spellings);
  const words = new Set([...new Set(marked)].flatMap(termsOf).flatMap(({ spellings }) => spellings));
  const further = [...words].filter((word) => !typed.some((start) => word.startsWith(start)));
  return terms.map(({ spellings, isPrefix }) => ({
    spellings: [...spellings, ...further.filter((word) => spellings.includes(closest(word, typed)))],
    isPrefix,
  }));
}

function isSection(value: unknown): value is Section {
  if (typeof value !== 'object' || value === null) return false;
  const { heading, anchor, offset }: Partial<Record<keyof Section, unknown>> = value;
  return typeof heading === 'string' && typeof anchor === 'string' && typeof offset === 'number';
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
