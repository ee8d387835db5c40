// Searches the files of `export search-box`. Pagefind finds the candidates, and a file for each page holds its text.
import type { HitEdition, SearchQuery, SearchResult } from '../model/search.ts';
import type { Synonyms } from '../model/search-hints.ts';
import { segmentText } from '../model/text.ts';
import { type Candidate, foldEditions } from './fold.ts';
import { hitsOf } from './hit.ts';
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
const MAX_PARTIAL = 5;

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

    const ids = new Set(
      (
        await Promise.all(
          this.#wordingsOf(query).map(async ([words, most]) => (await this.#find(words)).slice(0, most)),
        )
      ).flat(),
    );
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

  /** Pagefind wants every word, and knows no synonyms. So it is asked in several ways, each for so many pages. */
  #wordingsOf({ keywords, isSentence }: Query): [words: string, most: number][] {
    const words = keywords.map(wordOf);
    const reworded = keywords.flatMap(({ spellings }, at) =>
      spellings.slice(1).map((other) => words.with(at, other).join(' ')),
    );
    const rarest = keywords.toSorted((a, b) => b.weight - a.weight).map(wordOf);
    const partial = isSentence && words.length > 1 ? [rarest.slice(0, 1), rarest.slice(0, 2)] : [];
    const all = [words.join(' '), ...reworded];
    return [
      ...[...partial.map((some) => some.join(' ')), ...all].map((wording): [string, number] => [wording, MAX_PARTIAL]),
      ...all.map((wording): [string, number] => [wording, Infinity]),
    ];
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
