import { MAX_COUNTED, type SearchQuery } from '../model/search.ts';
import type { Candidate } from './fold.ts';
import type { Query } from './query.ts';
import { type FoundPage, rankPages, type ScoredPage, scorePage } from './rank.ts';

/** A page that lacks some words of a sentence is a hit only if it has this share of them. */
const MIN_COVERAGE = 0.5;
/** A page that repeats others is still a hit where its title is what was asked for. */
const MIN_TITLE_SCORE = 0.8;
const MAX_BOOSTED = 10;

/** An engine's candidates for one page of results, and which of them have to be read for it. */
export class Shortlist<Found extends Candidate> {
  /** These are scored. The rest follow them in the engine's order. */
  readonly #window: Found[];
  readonly #rest: Found[];
  readonly #start: number;
  readonly #limit: number;

  constructor(candidates: Found[], windowSize: number, { limit, page = 1 }: Pick<SearchQuery, 'limit' | 'page'>) {
    const later = candidates.slice(windowSize).filter(({ hints }) => !hints.repeatsOthers);
    const boosted = later.filter(({ hints: { boost = 1 } }) => boost > 1).slice(0, MAX_BOOSTED);
    this.#window = [...candidates.slice(0, windowSize), ...boosted];
    this.#rest = later.filter((found) => !boosted.includes(found));
    this.#start = (page - 1) * limit;
    this.#limit = limit;
  }

  /** Any of the window may turn out to be no hit, so it is not yet known where in the rest this page of results lies. */
  get toRead(): Found[] {
    const first = Math.max(0, this.#start - this.#window.length);
    return [...this.#window, ...this.#rest.slice(first, this.#start + this.#limit)];
  }

  /** `read` is called for some of `toRead`. `uncounted` is how many more pages match than the engine has listed. */
  results(
    read: (found: Found) => FoundPage | undefined,
    query: Query,
    uncounted = 0,
  ): { shown: ScoredPage[]; total: number } {
    const pagesOf = (some: Found[]): FoundPage[] => some.flatMap((found) => read(found) ?? []);
    const matching = rankPages(pagesOf(this.#window), query).filter(
      ({ coverage }) => !query.isSentence || coverage >= MIN_COVERAGE,
    );
    const own = matching.filter(({ page, titleScore }) => !page.hints.repeatsOthers || titleScore >= MIN_TITLE_SCORE);
    const ranked = own.length > 0 ? own : matching;

    const end = this.#start + this.#limit;
    const later = this.#rest.slice(Math.max(0, this.#start - ranked.length), Math.max(0, end - ranked.length));
    return {
      shown: [...ranked.slice(this.#start, end), ...pagesOf(later).map((page) => scorePage(page, query))],
      total: Math.min(ranked.length + this.#rest.length + uncounted, MAX_COUNTED),
    };
  }
}
