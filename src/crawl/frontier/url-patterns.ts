import { textMatcher, urlMatcher } from '../../gates/patterns.ts';
import type { Job } from '../../model/job.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import { shapeOf, wordsOfUrl } from '../../url/shape.ts';
import type { PageLines } from './page-lines.ts';
import { type Novelty, SeenText } from './seen-text.ts';

/** How many variants in a row close a pattern. A shape that has given something gets through longer empty runs. */
const SAMPLE = { base: 40, perUsefulPage: 8, max: 1000 };
/** How often a page may be repeated before each further repeat is a variant. Versions of a manual repeat in paths. */
const MAX_REPEATS = { suspect: 16, other: 100 };
/** How many URLs with one parent count as one more of the same shape. */
const SIBLINGS_PER_TURN = { query: 2, path: 32 };
/** The same for the shapes with one grandparent. */
const COUSINS_PER_TURN = 32;
/** A path shape with this many URLs is a main route of the site, so its first one goes before other new shapes. */
const MAIN_ROUTE_URLS = 8;
/** How many turns later a URL comes that only variants link to. */
const DOUBT_TURNS = 4;

/** How a URL was met: on a variant, or at the end of the redirect from this page. Left out, it is to be visited. */
export type Via = 'variant' | PageRecord;

interface Queue {
  putBack(page: PageRecord): void;
  rerank(page: PageRecord): void;
}

interface Pattern {
  name: string;
  /** The variants among its doubted pages, since the last of those that added something. */
  variantsInARow: number;
  /** Of the URLs that were visited. */
  words: Set<string>;
  closed: Set<PageRecord>;
}

interface Member {
  pattern: Pattern;
  shape: { first: PageRecord; size: number; usefulPages: number };
  turn: number;
  /** Only variants link to it. */
  isDoubted: boolean;
  /** It is visited even so. */
  isWanted: boolean;
  finder: Member | undefined;
  /** Set by its visit. `isUseful`: it, or a page that was found through it, had new text. */
  result?: Novelty & { isVariant: boolean; isUseful: boolean };
}

/**
 * Tracks what the URLs of each pattern have added. A *variant* is a page with no new text that repeats the page on
 * which it was found, or one that is repeated often. Only a URL that nothing but variants link to is ever closed.
 */
export class UrlPatterns {
  readonly #patterns = new Map<string, Pattern>();
  readonly #shapes = new Map<string, Member['shape']>();
  readonly #siblings = new Map<string, number>();
  readonly #cousins = new Map<string, number>();
  readonly #members = new Map<string, Member>();
  readonly #repeats = new Map<number, number>();
  readonly #text = new SeenText();
  readonly #matchesVisitAll: (page: PageRecord) => boolean;
  readonly #queue: Queue;
  #isRequired: (key: string) => boolean = () => false;

  constructor(job: Pick<Job, 'visitAll' | 'linearPatterns'>, queue: Queue) {
    const { visitAll = [], linearPatterns } = job;
    const [byKey, byUrl] = [textMatcher(visitAll, linearPatterns), urlMatcher(visitAll, linearPatterns)];
    this.#matchesVisitAll = ({ key, url }) => visitAll.length > 0 && (byKey(key) ?? byUrl(url)) !== undefined;
    this.#queue = queue;
  }

  /** The URLs that are closed now, by pattern. */
  closed(): Map<string, PageRecord[]> {
    const patterns = [...this.#patterns.values()].filter(({ closed }) => closed.size > 0);
    return new Map(patterns.map(({ name, closed }) => [name, [...closed]]));
  }

  /** Takes note of a link to a page that has passed the gates, whether it is the first or not. */
  meet(page: PageRecord, via: Via | undefined): void {
    const redirecting = typeof via === 'object' ? this.#members.get(via.key) : undefined;
    const isDoubted = via === 'variant' || redirecting?.isDoubted === true;
    const member = this.#members.get(page.key) ?? this.#add(page, isDoubted, redirecting);
    member.isDoubted &&= isDoubted;
    member.isWanted ||= via !== 'variant';
    if (member.isWanted) this.#reopen(page, member.pattern);
  }

  /** Lower for a new shape than for one more URL of a known one. It grows with the logarithm of their number. */
  turnOf({ key }: PageRecord): number {
    const member = this.#members.get(key);
    return (member?.turn ?? 0) + (member?.isDoubted ? DOUBT_TURNS : 0);
  }

  isDoubted(page: PageRecord): boolean {
    return this.#members.get(page.key)?.isDoubted === true;
  }

  isVariant(page: PageRecord): boolean {
    return this.#members.get(page.key)?.result?.isVariant === true;
  }

  /** Whether it has the title and heading of the page that it was found on, as a list in another order has. */
  isNamedAsFinder(page: PageRecord): boolean {
    const { result, finder } = this.#members.get(page.key) ?? {};
    return result?.name !== undefined && result.name === finder?.result?.name;
  }

  /** Seeds, and what `--visit-all` names. */
  isExempt(page: PageRecord): boolean {
    return page.depth === 0 || this.#matchesVisitAll(page);
  }

  /** Closes a page that waits, if its pattern has stopped adding anything. Says whether it did. */
  close(page: PageRecord): boolean {
    const member = this.#members.get(page.key);
    if (!member || member.isWanted) return false;
    const { pattern, shape } = member;
    if (pattern.variantsInARow < Math.min(SAMPLE.max, SAMPLE.base + SAMPLE.perUsefulPage * shape.usefulPages))
      return false;
    // The sample says nothing of a parameter or a value that it did not hold.
    const hasNewWord = wordsOfUrl(page.key).some((word) => !pattern.words.has(word));
    if (hasNewWord || this.isExempt(page) || this.#isRequired(page.key)) return false;
    pattern.closed.add(page);
    page.outcome = closedOutcome(pattern.name);
    return true;
  }

  /** From now on these pages are visited wherever they are linked. */
  require(isRequired: (key: string) => boolean): void {
    this.#isRequired = isRequired;
    for (const pattern of this.#patterns.values())
      for (const page of pattern.closed) if (isRequired(page.key)) this.#reopen(page, pattern);
  }

  /** Weighs what a visited page has added. Says whether it is a variant. */
  weigh({ key, outcome }: PageRecord, lines: PageLines | undefined): boolean {
    const member = this.#members.get(key);
    if (!member) return false;
    const { pattern, finder, isDoubted, result: earlier } = member;
    const isPage = lines !== undefined || (outcome?.kind === 'skipped' && outcome.rule === 'no-text');
    const novelty = isPage ? this.#text.add(lines, pattern.words) : undefined;
    // A failure says nothing of a pattern.
    if (outcome?.kind !== 'failed') for (const word of wordsOfUrl(key)) pattern.words.add(word);
    if (!novelty) return false;

    const { isNew, original, name } = novelty;
    if (isNew) {
      member.result = { ...novelty, isVariant: false, isUseful: true };
      this.#credit(member);
      return false;
    }
    // A page that is read again has only repeated itself.
    if (earlier) return earlier.isVariant;

    const repeats = (this.#repeats.get(original) ?? 0) + 1;
    this.#repeats.set(original, repeats);
    const maxRepeats = MAX_REPEATS[isDoubted || key.includes('?') ? 'suspect' : 'other'];
    const repeatsFinder =
      original === finder?.result?.original || (name !== undefined && name === finder?.result?.name);
    const isVariant = repeatsFinder || repeats > maxRepeats;
    member.result = { ...novelty, isVariant, isUseful: false };
    if (isVariant && isDoubted) pattern.variantsInARow += 1;
    return isVariant;
  }

  /** New text speaks for its page, and for the pages without any that led to it, as those of a pager. */
  #credit(member: Member): void {
    member.shape.usefulPages += 1;
    if (member.finder?.result?.isUseful === false) member.finder.shape.usefulPages += 1;
    this.#restartSample(member);
    for (let finder = member.finder; finder?.result?.isUseful === false; finder = finder.finder) {
      finder.result.isUseful = true;
      this.#restartSample(finder);
    }
  }

  #restartSample({ pattern, isDoubted }: Member): void {
    if (!isDoubted) return;
    pattern.variantsInARow = 0;
    for (const page of pattern.closed) this.#reopen(page, pattern);
  }

  #reopen(page: PageRecord, { closed }: Pattern): void {
    if (!closed.delete(page)) return;
    page.outcome = undefined;
    this.#queue.putBack(page);
  }

  #add(page: PageRecord, isDoubted: boolean, redirecting: Member | undefined): Member {
    const { key, foundOn = '' } = page;
    const { shape: shapeName, parent, grandparent, pattern: name, hasQuery } = shapeOf(key);
    const shape = this.#shapes.get(shapeName) ?? { first: page, size: 0, usefulPages: 0 };
    const siblings = this.#siblings.get(parent) ?? 0;
    const cousins = this.#cousins.get(grandparent) ?? 0;
    const earlier = shape.size + siblings / SIBLINGS_PER_TURN[hasQuery ? 'query' : 'path'] + cousins / COUSINS_PER_TURN;
    const turn = Math.floor(Math.log2(1 + earlier));
    if (shape.size === 0 && !hasQuery) this.#cousins.set(grandparent, cousins + 1);
    shape.size += 1;
    this.#shapes.set(shapeName, shape);
    this.#siblings.set(parent, siblings + 1);
    const first = shape.size === MAIN_ROUTE_URLS && !hasQuery ? this.#members.get(shape.first.key) : undefined;
    if (first) {
      first.turn = -1;
      this.#queue.rerank(shape.first);
    }

    // What a doubted URL redirects to counts for that URL's pattern, since that is the one to close.
    const pattern = isDoubted && redirecting ? redirecting.pattern : this.#patternOf(name);
    const member = { pattern, shape, turn, isDoubted, isWanted: false, finder: this.#members.get(foundOn) };
    this.#members.set(key, member);
    return member;
  }

  #patternOf(name: string): Pattern {
    const pattern = this.#patterns.get(name) ?? { name, variantsInARow: 0, words: new Set(), closed: new Set() };
    this.#patterns.set(name, pattern);
    return pattern;
  }
}

export function closedOutcome(pattern: string): Outcome {
  return { kind: 'skipped', rule: 'closed-pattern', reason: `pages like ${pattern} added nothing` };
}

export function isOfClosedPattern({ outcome }: PageRecord): boolean {
  return outcome?.kind === 'skipped' && outcome.rule === 'closed-pattern';
}
