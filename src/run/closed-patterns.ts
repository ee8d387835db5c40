import { SeenText } from '../crawl/frontier/seen-text.ts';
import { closedOutcome, isOfClosedPattern } from '../crawl/frontier/url-patterns.ts';
import type { PageRecord } from '../model/page-record.ts';
import { type IndexedPage, isSitemap, shortId } from '../publish/plan/input.ts';
import { urlKey } from '../url/normalize.ts';
import { shapeOf, wordsOf, wordsOfUrl } from '../url/shape.ts';
import type { Run } from './run.ts';

/** Keeps the index steady although the sample of a closed pattern differs from run to run. */
export class ClosedPatterns {
  /** The ids of the indexed pages that were asked for since what led to them may lie behind a closed URL. */
  readonly behindClosed: Set<string> = new Set();
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Call before each plan. `listed` says whether a sitemap has a key. */
  async settle(indexed: IndexedPage[], listed: (key: string) => boolean): Promise<void> {
    if (this.#run.frontier.patterns.closed().size > 0) await this.#visitIndexed(indexed);
    this.#dropSamples(indexed, listed);
  }

  /** Visits the closed URLs that are indexed or have led to a missing page, so that the plan knows and need not guess. */
  async #visitIndexed(indexed: IndexedPage[]): Promise<void> {
    const { frontier, crawler, naming, stops } = this.#run;
    const coverage = this.#run.coverage();
    const keyOf = ({ url }: IndexedPage): string => urlKey(coverage.crawledUrl(url));
    const isMissing = (page: IndexedPage): boolean => frontier.pages.get(keyOf(page))?.path === undefined;
    const missing = indexed.filter((page) => isMissing(page) && !coverage.refusalOf(keyOf(page)));
    if (missing.length === 0) return;

    const required = new Set(missing.flatMap(({ id, state }) => [shortId(id), ...(state.sources ?? [])]));
    frontier.patterns.require((key) => required.has(shortId(naming.idOf(key))));
    await crawler.drain(stops.visits);
    if (frontier.queued > 0) return;

    const visited = [...frontier.pages.values()].filter(({ path }) => path !== undefined);
    const visitedIds = new Set(visited.map(({ key }) => shortId(naming.idOf(key))));
    const indexedIds = new Set(indexed.map(({ id }) => shortId(id)));
    const isUnknown = (source: string): boolean =>
      !visitedIds.has(source) && !indexedIds.has(source) && !isSitemap(source);
    for (const page of missing.filter(isMissing)) {
      const { sources = [] } = page.state;
      // A page that a visited one has stopped linking to is the plan's to judge.
      if (!sources.some(isUnknown) || sources.some((source) => visitedIds.has(source))) continue;
      this.behindClosed.add(page.id);
      frontier.admit({ url: coverage.crawledUrl(page.url), depth: 1 });
    }
    await crawler.drain(stops.visits);
  }

  /** A page that was read as part of a sample enters the index only if it has text that the other pages lack. */
  #dropSamples(indexed: IndexedPage[], listed: (key: string) => boolean): void {
    const { frontier, naming, recorder } = this.#run;
    const { patterns } = frontier;
    const read = [...frontier.pages.values()].filter(
      (page) => page.text !== undefined && (page.outcome?.kind === 'indexed' || isOfClosedPattern(page)),
    );
    for (const page of read.filter(isOfClosedPattern)) page.outcome = { kind: 'indexed' };
    const closed = patterns.closed();
    if (closed.size === 0) return;

    const indexedIds = new Set(indexed.map(({ id }) => id));
    const isIndexed = ({ key }: PageRecord): boolean => indexedIds.has(naming.idOf(key));
    const members = read.filter(({ key }) => closed.has(shapeOf(key).pattern));
    const doubted = [...members.filter((page) => patterns.isDoubted(page)), ...[...closed.values()].flat()];
    const doubtedShapes = new Set(doubted.map(({ key }) => shapeOf(key).shape));
    const knownPatterns = new Set(members.filter(isIndexed).map(({ key }) => shapeOf(key).pattern));
    const knownWords = new Set(members.filter(isIndexed).flatMap(({ key }) => wordsOf(key)));
    const isSample = (page: PageRecord): boolean => {
      if (isIndexed(page) || listed(page.key) || patterns.isExempt(page)) return false;
      const { shape, pattern, hasQuery } = shapeOf(page.key);
      // Paths are spared more than queries are, since a new version of a manual has no new text either.
      if (!hasQuery && patterns.isDoubted(page) && patterns.isVariant(page)) return true;
      if (!hasQuery) return patterns.isNamedAsFinder(page) && wordsOf(page.key).every((word) => knownWords.has(word));
      if (patterns.isDoubted(page) || patterns.isNamedAsFinder(page)) return true;
      // Which of several queries shows a text first is chance, and with it whose links were followed without doubt.
      return knownPatterns.has(pattern) && doubtedShapes.has(shape);
    };
    const samples = new Set(
      members.filter(isSample).sort((a, b) => a.key.length - b.key.length || (a.key < b.key ? -1 : 1)),
    );
    if (samples.size === 0) return;

    const [text, wordsByPattern] = [new SeenText(), new Map<string, Set<string>>()];
    for (const page of [...read.filter((other) => !samples.has(other)), ...samples]) {
      const { pattern } = shapeOf(page.key);
      const words = wordsByPattern.get(pattern) ?? new Set();
      wordsByPattern.set(pattern, words);
      const { isNew } = text.add(recorder.linesOf(page), words);
      for (const word of wordsOfUrl(page.key)) words.add(word);
      if (samples.has(page) && !isNew) page.outcome = closedOutcome(pattern);
    }
  }
}
