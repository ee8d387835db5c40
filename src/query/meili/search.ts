// A search in Meilisearch, from Node or from a browser: list the pages that match, read the likeliest, and rank those.
import { primaryLanguage } from '../../model/language.ts';
import { type HitEdition, MAX_COUNTED, type SearchQuery, type SearchResult } from '../../model/search.ts';
import { segmentSoutheastAsian } from '../../model/text.ts';
import { foldEditions, listEditions } from '../fold.ts';
import { hitsOf } from '../hit.ts';
import { type Query, queryOf, weigh, wordOf } from '../query.ts';
import { Shortlist } from '../results.ts';
import { termsOf } from '../terms.ts';
import { type Asker, lacksSetting, type MeiliAnswer, type MeiliSearch, narrowed, oneOf } from './asker.ts';
import { CANDIDATE_FIELDS, candidatesIn, type MeiliCandidate, PAGE_FIELDS, pagesIn } from './records.ts';
import { isSectionRecord, searchSections } from './sections.ts';
import { areExplained, marking, withSpellings } from './spellings.ts';

type Found = Pick<SearchResult, 'hits' | 'total'>;

const MIN_LISTED = 100;
const MAX_BY_NAME = 5;
const MAX_WORDINGS = 3;
/** Where so few pages match, each is read in all its parts, so that every section of a one-page reference is found. */
const WHOLE_PAGES = { maxPages: 3, maxParts: 20 };
const DEFAULT_EDITIONS = 'NOT hints.edition.isDefault = false';

/** `windowSize` is how many pages are read and scored. */
export async function searchRecords(index: Asker, request: SearchQuery, windowSize: number): Promise<Found> {
  const { text, limit, page = 1 } = request;
  const ask = narrowed(index, request);
  const typed = queryOf(text, termsOf(segmentSoutheastAsian(text)));
  // Meilisearch drops words from the end, which would leave only "how do I" of a question.
  const q = typed.functionWords.length > 0 && !text.includes('"') ? typed.keywords.map(wordOf).join(' ') : text;
  // It answers a query without words with every document. That is still sent, so that errors surface.
  const listed = typed.keywords.length === 0 ? 0 : Math.min(MAX_COUNTED, Math.max(MIN_LISTED, 2 * page * limit));
  const listing = { q, hitsPerPage: listed, attributesToRetrieve: CANDIDATE_FIELDS };
  const counting = typed.keywords.length > 1 ? ['', ...typed.keywords.map(wordOf)] : [];

  // `version` and `isPublic` become filterable with the first page that has them.
  const answers = await ask([listing, ...counting.map((word) => ({ q: word, hitsPerPage: 0 }))]).catch(
    (error: unknown) => {
      if ((request.version || request.publicOnly) && lacksSetting(error)) return [];
      throw error;
    },
  );
  const [first, size, ...counts] = answers;
  if (!first || listed === 0) return { hits: [], total: 0 };
  const query = weigh(
    typed,
    counts.map(({ totalHits }) => totalHits),
    size?.totalHits ?? 0,
  );
  if (isSectionRecord(first.hits[0])) return searchSections(ask, q, query, request);

  const askAll = narrowed(index, { ...request, lang: undefined, version: undefined });
  const search = { ask, askAll, request, listing, query, windowSize };
  const plainly = (): Promise<Found> =>
    rank(search, [first], () => [{ ...listing, hitsPerPage: Math.max(windowSize, page * limit) + windowSize }]);
  if (!first.hits.every(({ distinctKey, url }) => distinctKey !== undefined || url === undefined)) return plainly();
  return rankByHints(search, first).catch((error: unknown) =>
    lacksSetting(error) ? plainly() : Promise.reject(error),
  );
}

interface Search {
  ask: Asker;
  /** Without the filters for language and version. */
  askAll: Asker;
  request: SearchQuery;
  listing: MeiliSearch;
  query: Query;
  windowSize: number;
}

/** For an index that a crawl has annotated. */
async function rankByHints(search: Search, first: MeiliAnswer): Promise<Found> {
  const { ask, request, listing, query } = search;
  const isCut = first.totalHits > first.hits.length;
  const hasEditions = candidatesIn(first.hits, request.site).some(({ hints }) => hints.edition);
  const once = hasEditions ? [DEFAULT_EDITIONS] : [];
  const languages = request.preferLang ? [request.preferLang, primaryLanguage(request.preferLang)] : [];
  // Meilisearch never drops a query's first word, so each of the rarest has a turn there.
  const rarest = query.keywords.toSorted((a, b) => b.weight - a.weight).map(wordOf);
  const wordings = query.isSentence
    ? rarest.slice(0, MAX_WORDINGS).map((word) => [...new Set([word, ...rarest])].join(' '))
    : [];

  const byName = (words: string, attributesToSearchOn: string[]): MeiliSearch => ({
    ...listing,
    q: words,
    attributesToSearchOn,
    hitsPerPage: MAX_BY_NAME,
    filter: once,
  });
  const named = wordings.map((words) => byName(words, ['title', 'headings']));
  // Where the list was cut, what lies beyond it may belong at its top.
  const beyond: MeiliSearch[] = [
    { ...listing, filter: once },
    ...(hasEditions && languages.length > 0
      ? [{ ...listing, filter: ['hints.edition.age = 0', oneOf('lang', languages)] }]
      : []),
    { ...listing, hitsPerPage: MAX_BY_NAME, filter: ['hints.boost > 1'] },
  ];
  const answers = await ask([...named, ...(isCut ? beyond : [])]);
  const [main = first, ...further] = answers.slice(named.length);
  const lists = [
    { ...main, hits: [...answers.slice(0, named.length).flatMap(({ hits }) => hits), ...main.hits] },
    ...further,
    first,
  ];

  return rank(search, lists, readingOf);
}

/** The searches that bring the record of each page that matched or, for very few pages, all their records. */
function readingOf(pages: MeiliCandidate[]): MeiliSearch[] {
  const recordsAt = (partOf: (page: MeiliCandidate) => number): MeiliSearch => {
    const each = pages.map((page) => `(${oneOf('distinctKey', [page.distinctKey])} AND part = ${partOf(page)})`);
    return { q: '', hitsPerPage: pages.length, filter: [each.join(' OR ')] };
  };
  const parts =
    pages.length > WHOLE_PAGES.maxPages
      ? 1
      : Math.min(WHOLE_PAGES.maxParts, Math.max(...pages.map((page) => page.parts)));
  return [
    recordsAt(({ part }) => part),
    ...(parts > 1 ? Array.from({ length: parts }, (_, part) => recordsAt(() => part)) : []),
  ];
}

/** `lists` are answers in the order of their merit. `reading` gives the searches that bring the text of those pages. */
async function rank(
  { ask, askAll, request, listing, query: typed, windowSize }: Search,
  lists: MeiliAnswer[],
  reading: (pages: MeiliCandidate[]) => MeiliSearch[],
): Promise<Found> {
  const candidates = foldEditions(
    candidatesIn(
      lists.flatMap(({ hits }) => hits),
      request.site,
    ),
    request.preferLang,
  );
  const shortlist = new Shortlist(candidates, windowSize, request);
  const { toRead } = shortlist;
  if (toRead.length === 0) return { hits: [], total: 0 };

  const reads = reading(toRead).map((each) => ({ ...each, attributesToRetrieve: PAGE_FIELDS }));
  const [answers, editions] = await Promise.all([ask(reads), editionsOf(askAll, toRead)]);
  const pages = pagesIn(answers.flatMap(({ hits }) => hits));

  const toMark = {
    ...listing,
    ...reads[0],
    q: listing.q,
    ...marking(['title', 'description', 'content', 'secondary']),
  };
  const [marked] = areExplained([...pages.values()], typed) ? [] : await ask([toMark]);
  const query = marked ? withSpellings(typed, marked.hits) : typed;
  const unlisted = Math.max(0, (lists[0]?.totalHits ?? 0) - listing.hitsPerPage);
  const results = shortlist.results(({ url }) => pages.get(url), query, unlisted);
  return { hits: hitsOf(results, query, editions), total: results.total };
}

async function editionsOf(ask: Asker, pages: MeiliCandidate[]): Promise<(group: string) => HitEdition[]> {
  const groups = pages.flatMap(({ hints }) => hints.edition?.group ?? []);
  const search = {
    q: '',
    hitsPerPage: MAX_COUNTED,
    attributesToRetrieve: CANDIDATE_FIELDS,
    filter: [oneOf('hints.edition.group', groups)],
  };
  const [answer] = await ask(groups.length > 0 ? [search] : []);
  const all = candidatesIn(answer?.hits ?? [], undefined);
  return (group) =>
    listEditions(
      all.flatMap(({ url, lang, hints: { edition } }) => (edition?.group === group ? { url, lang, ...edition } : [])),
    );
}
