// Searches the files of `export search-box`. Pagefind finds the candidates, and a file for each page holds its text.
import type { HitEdition, SearchQuery, SearchResult } from '../model/search.ts';
import type { Synonyms } from '../model/search-hints.ts';
import { segmentText } from '../model/text.ts';
import { type Candidate, foldEditions } from './fold.ts';
import { hitsOf } from './hit.ts';
import { NO_PART_OF_NAME } from './names.ts';
import { type Query, queryOf, weigh, withSynonyms, wordOf } from './query.ts';
import type { FoundPage } from './rank.ts';
import { Shortlist } from './results.ts';
import { termsOf } from './terms.ts';

/** What we use of Pagefind's module for browsers. */
export interface Pagefind {
  createInstance(options: { basePath: string }): PagefindInstance;
}

interface PagefindInstance {
  search(words: string): Promise<{ results: { id: string }[] }>;
}

/** `index.json`. */
export interface StaticSummary {
  size: number;
  synonyms: Synonyms;
  /** By Pagefind's id, the pages that have another edition, repeat others or are boosted. */
  special: Record<string, Candidate>;
}

/** `pages/ID.json`. Its addresses may be relative to the site's origin. */
export interface StaticPage extends FoundPage {
  editions?: HitEdition[];
}

type ReadJson = (path: string, cache?: 'no-cache') => Promise<unknown>;

/** Each of them is a request, though the browser keeps what it has fetched. */
const WINDOW = 16;
const BEST_OF_EACH = 5;

/** A heading as one word, since Pagefind does not care whether words stand together. The digit keeps it from other queries. */
export function nameWordOf(name: string): string {
  return `0${termsOf(name.replace(NO_PART_OF_NAME, '')).map(wordOf).join('')}`;
}

export class StaticIndex {
  readonly #pagefind: PagefindInstance;
  readonly #summary: StaticSummary;
  readonly #readJson: ReadJson;
  readonly #pages = new Map<string, Promise<StaticPage>>();

  private constructor(pagefind: PagefindInstance, summary: StaticSummary, readJson: ReadJson) {
    this.#pagefind = pagefind;
    this.#summary = summary;
    this.#readJson = readJson;
  }

  static async open(pagefind: Pagefind, basePath: string, readJson: ReadJson): Promise<StaticIndex> {
    const summary = (await readJson('index.json', 'no-cache')) as StaticSummary;
    return new StaticIndex(pagefind.createInstance({ basePath }), summary, readJson);
  }

  async search(request: SearchQuery): Promise<Pick<SearchResult, 'hits' | 'total'>> {
    const { size, synonyms, special } = this.#summary;
    const typed = queryOf(request.text, withSynonyms(termsOf(segmentText(request.text)), synonyms));
    if (typed.keywords.length === 0) return { hits: [], total: 0 };
    const lists = await Promise.all(typed.keywords.map((keyword) => this.#find(wordOf(keyword))));
    const query = weigh(
      typed,
      lists.map(({ length }) => length),
      size,
    );

    const ids = await this.#candidatesFor(query);
    const candidates = foldEditions(
      Array.from(ids, (id) => ({ id, ...(special[id] ?? { lang: '', hints: {} }) })),
      request.preferLang,
    );
    const shortlist = new Shortlist(candidates, WINDOW, request);
    const pages = new Map(
      await Promise.all(shortlist.toRead.map(async ({ id }) => [id, await this.#read(id)] as const)),
    );

    const results = shortlist.results(({ id }) => pages.get(id), query);
    const editionsOf = (group: string): HitEdition[] =>
      [...pages.values()].find(({ hints }) => hints.edition?.group === group)?.editions ?? [];
    return { hits: hitsOf(results, query, editionsOf), total: results.total };
  }

  /** Pagefind wants every word, and knows no synonyms. So it is asked in several ways, and the best of each come first. */
  async #candidatesFor({ text, keywords, isSentence }: Query): Promise<Set<string>> {
    const words = keywords.map(wordOf);
    const reworded = keywords.flatMap(({ spellings }, at) => spellings.slice(1).map((other) => words.with(at, other)));
    const rarest = keywords.toSorted((a, b) => b.weight - a.weight).map(wordOf);
    const findEach = (wordings: string[][]): Promise<string[][]> =>
      Promise.all(wordings.map((some) => this.#find(some.join(' '))));
    const [named, whole, partial] = await Promise.all([
      this.#find(nameWordOf(text)),
      findEach([words, ...reworded]),
      findEach(isSentence ? [rarest.slice(0, 1), rarest.slice(0, 2)] : []),
    ]);
    // For a word that it lacks, Pagefind finds what starts as that does.
    const matching = new Set(whole.flat());
    const best = [named.filter((id) => matching.has(id)), ...whole, ...partial].flatMap((ids) =>
      ids.slice(0, BEST_OF_EACH),
    );
    return new Set([...best, ...matching]);
  }

  async #find(words: string): Promise<string[]> {
    return (await this.#pagefind.search(words)).results.map(({ id }) => id);
  }

  #read(id: string): Promise<StaticPage> {
    const page = this.#pages.get(id) ?? (this.#readJson(`pages/${id}.json`) as Promise<StaticPage>);
    this.#pages.set(id, page);
    return page;
  }
}
