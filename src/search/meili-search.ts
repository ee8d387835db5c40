import { closest } from 'fastest-levenshtein';
import type { Section } from '../model/document.ts';
import type { MeiliDestination } from '../model/job.ts';
import {
  FILTERS,
  type IndexOverview,
  MOST_COUNTED,
  type SearchHit,
  type SearchQuery,
  type SearchResult,
} from '../model/search.ts';
import { MeiliClient, quoteForFilter } from '../store/meili-client.ts';
import { MeiliError } from '../store/meili-error.ts';
import { cleanText } from '../store/text.ts';
import { type FoundPage, hitOf } from './hit.ts';
import { overviewOf } from './overview.ts';
import { type Term, termsOf } from './terms.ts';

/** A shared index may hold documents of any shape. */
type Found = Partial<Record<keyof FoundPage, unknown>> & { _formatted?: { title?: unknown; content?: unknown } };

/** Stands on both sides of a match. Unicode sets it aside for such use, so no text holds it. */
const MARK = '\ufdd0';
/** Makes up for hits that are dropped: those of other shapes, and further records of one page. */
const SPARE_HITS = 10;
/** Somebody is waiting. */
const TIMEOUT_MS = 10_000;

export async function searchMeili(destination: MeiliDestination, query: SearchQuery): Promise<SearchResult> {
  const { text, site, limit, page = 1 } = query;
  const meili = await connect(destination);
  const terms = termsOf(text);
  // Meilisearch answers a query without words with every document. It is asked all the same, to show a fault.
  const wanted = terms.length > 0 ? limit : 0;

  let { found, total } = await ask(meili, query, wanted);
  const usable = (): Found[] =>
    found.filter(
      (hit, position) =>
        asText(hit.url) !== '' &&
        (!site || hit.site === site) &&
        found.findIndex(({ url }) => url === hit.url) === position,
    );
  if (page === 1 && usable().length < found.length) ({ found, total } = await ask(meili, query, wanted + SPARE_HITS));

  const hits = usable();
  return {
    source: meili.name,
    hits: hits.slice(0, limit).map((hit) => toHit(hit, terms)),
    total: wanted === 0 ? 0 : Math.min(total - (found.length - hits.length), MOST_COUNTED),
    corrections: [],
  };
}

export async function describeMeili(destination: MeiliDestination): Promise<IndexOverview> {
  const meili = await connect(destination);
  // Naming a field that is not filterable is an error, and a search-only key cannot ask which are.
  const { facetDistribution, estimatedTotalHits } = await meili.ask(
    'search',
    (index) => index.search('', { facets: ['*'], limit: 0 }),
    TIMEOUT_MS,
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
  hitsPerPage: number,
): Promise<{ found: Found[]; total: number }> {
  const filter = FILTERS.flatMap((name) => {
    const value = query[name];
    return value ? [`${name} = ${quoteForFilter(cleanText(value))}`] : [];
  });
  const parameters = {
    filter,
    page: query.page ?? 1,
    hitsPerPage,
    attributesToRetrieve: ['url', 'site', 'description', 'sections'],
    attributesToHighlight: ['title', 'content'],
    highlightPreTag: MARK,
    highlightPostTag: MARK,
  };
  try {
    const { hits, totalHits } = await meili.ask(
      'search',
      (index) => index.search<Found, typeof parameters>(plainQuery(query.text), parameters),
      TIMEOUT_MS,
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

function toHit(found: Found, terms: Term[]): SearchHit {
  const title = asText(found._formatted?.title).split(MARK);
  const content = asText(found._formatted?.content).split(MARK);
  const page: FoundPage = {
    url: asText(found.url),
    title: title.join(''),
    site: asText(found.site),
    description: asText(found.description),
    sections: Array.isArray(found.sections) ? found.sections.filter(isSection) : [],
    content: content.join(''),
  };
  const marked = [title, content].flatMap((pieces) => pieces.filter((_, position) => position % 2 === 1));
  return hitOf(page, withSpellings(terms, marked));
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
