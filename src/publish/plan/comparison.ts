import type { CrawlState } from '../../model/crawl-state.ts';
import type { Content, Evidence } from '../../model/evidence.ts';
import type { Fault } from '../../model/fault.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { forEachInSlices } from '../../runtime/time-slices.ts';
import type { IndexedPage, PlanInput } from './input.ts';
import { resemblance, type Shingles, shareKept, shinglesOf, sketchOf, sketchWithout } from './sketch.ts';

/** A text with less of its former words than this has lost some, although it is no shorter. */
const MIN_KEPT_BY_EDIT = 0.8;
const MIN_RESEMBLANCE = 0.6;
/** A fault that this many unchanged pages have is taken to cost no text, unless it is the site's own code that is missing. */
const MIN_UNHARMED_PAGES = 2;

export type Sketches = Pick<CrawlState, 'sketch' | 'main'>;

/**
 * How what a page's address shows now differs from its document. The whole text is compared, and so is the main text
 * alone, lest the comments that stay hide the article that has gone. Text that only moves between the two is not lost.
 */
export interface Change {
  page: IndexedPage;
  /** The page's own, or that of the page which it redirects to or is a duplicate of. */
  shown: Content;
  sketches: Sketches;
  hasSameTitle: boolean;
  /** Some of its text is gone. */
  hasShrunk: boolean;
  /** Less than half of its words are left, however long the new text is. */
  isReplaced: boolean;
  /** The sketches of what is replaced: the whole text, the main text, or both. */
  replacements: { before: string; after: string }[];
  isHalved: boolean;
  /** In characters: of the main text if only that is halved, and else of the whole. */
  length: { before: number; after: number };
  hasLostMostLinks: boolean;
}

export function titleHash(title: string): string {
  return sha256(title).slice(0, 8);
}

export function readAlike(sketch: string, other: string): boolean {
  return resemblance(sketch, other) >= MIN_RESEMBLANCE;
}

/** Compares what a run found with what one target holds. */
export class Comparison {
  readonly pages: ReadonlyMap<string, IndexedPage>;
  readonly #changes = new Map<string, Change>();
  readonly #uncompared: [page: IndexedPage, shown: Content][] = [];
  readonly #evidence: ReadonlyMap<string, Evidence>;
  /** The hash of the titles of the site's error pages, to compare with `CrawlState.notFound`. */
  readonly notFound: string | undefined;
  readonly #harmlessFaults: string[];

  constructor({ indexed, evidence, notFoundTitles }: PlanInput) {
    this.notFound = notFoundTitles === undefined ? undefined : titleHash(notFoundTitles);
    this.pages = new Map(indexed.map((page) => [page.id, page]));
    this.#evidence = evidence;
    const unharmed = new Map<string, number>();
    for (const page of indexed) {
      const shown = this.#shownAt(page.id);
      if (shown && shown.textHash !== page.textHash) this.#uncompared.push([page, shown]);
      else if (shown)
        for (const { id, isCode } of evidence.get(page.id)?.faults ?? [])
          if (!isCode) unharmed.set(id, 1 + (unharmed.get(id) ?? 0));
    }
    this.#harmlessFaults = [...unharmed].flatMap(([id, pages]) => (pages >= MIN_UNHARMED_PAGES ? id : []));
  }

  /** By id, for each indexed page whose address shows another text than before. */
  get changes(): ReadonlyMap<string, Change> {
    for (const [page, shown] of this.#uncompared.splice(0)) this.#changes.set(page.id, compare(page, shown));
    return this.#changes;
  }

  /** Works out `changes` ahead of their use, in a way that `signal` can stop. It takes long if every page has changed. */
  compareTexts(signal: AbortSignal): Promise<void> {
    return forEachInSlices(this.#uncompared.splice(0), signal, ([page, shown]) => {
      this.#changes.set(page.id, compare(page, shown));
    });
  }

  /** What went wrong on a page that had not when its document was read. Where that is unknown, the other pages tell. */
  newFaults(id: string): Fault[] {
    const known = this.pages.get(id)?.state.faults ?? this.#harmlessFaults;
    return this.#evidence.get(id)?.faults?.filter((fault) => !known.includes(fault.id)) ?? [];
  }

  /** Whether the page reads as an address that does not exist, while such an address reads differently than it did. */
  isDoubtfulSoft404(id: string): boolean {
    const [found, before] = [this.#evidence.get(id), this.pages.get(id)?.state.notFound];
    return found?.kind === 'gone' && found.isSoft === true && before !== undefined && before !== this.notFound;
  }

  /** The page that a visitor of this one ends up reading. */
  endOf(id: string): string {
    const found = this.#evidence.get(id);
    const arrived = found?.kind === 'redirect' ? found.to : id;
    const end = this.#evidence.get(arrived);
    return end?.kind === 'duplicate' ? end.of : arrived;
  }

  #shownAt(id: string): Content | undefined {
    const end = this.#evidence.get(this.endOf(id));
    if (end?.kind === 'gone') return this.isDoubtfulSoft404(id) ? end.content : undefined;
    return end && 'content' in end ? end.content : undefined;
  }
}

export function sketchesOf(content: Content): Sketches {
  return content.sketches ?? sketchesFrom(shinglesOf(content.text()), content);
}

function sketchesFrom(shingles: Shingles, { main }: Content): Sketches {
  const sketch = sketchOf(shingles);
  if (!main) return { sketch };
  // Words that meet only because secondary text between them is left out would be missed in any later reading.
  const asRead = [...shinglesOf(main.text())].filter((shingle) => shingles.has(shingle));
  return { sketch, main: { sketch: sketchOf(asRead), length: main.length } };
}

/** One text before and after, and the share of its words that the page still has anywhere. */
interface TextChange extends Pick<Change, 'length'> {
  before: string;
  after: string;
  kept: number;
}

function compareMainText(page: IndexedPage, shown: Content, shingles: Shingles, now: Sketches): TextChange | undefined {
  const { sketch, main } = page.state;
  if (!main) return undefined;
  const kept = shareKept(main.sketch, shingles);
  // Once the article is gone, its comments may pass for the main text. They do not make up for it.
  const formerSecondary = (page.textLength - main.length) * shareKept(sketchWithout(sketch, main.sketch), shingles);
  const shownLength = Math.min(shown.main?.length ?? shown.textLength, shown.textLength - formerSecondary);
  // What now counts as secondary is still there.
  const length = { before: main.length, after: Math.round(Math.max(shownLength, kept * main.length)) };
  return { before: main.sketch, after: (now.main ?? now).sketch, kept, length };
}

function compare(page: IndexedPage, shown: Content): Change {
  const { sketch, title, links } = page.state;
  const shingles = shinglesOf(shown.text());
  const sketches = shown.sketches ?? sketchesFrom(shingles, shown);
  const whole: TextChange = {
    before: sketch,
    after: sketches.sketch,
    kept: shareKept(sketch, shingles),
    length: { before: page.textLength, after: shown.textLength },
  };
  const texts = [whole, compareMainText(page, shown, shingles, sketches) ?? []].flat();
  const replacements = texts.filter(({ kept }) => kept < 0.5);
  const halved = texts.find(({ length }) => 2 * length.after < length.before);
  const hasSameTitle = title === titleHash(shown.title);
  return {
    page,
    shown,
    sketches,
    hasSameTitle,
    hasShrunk: texts.some(({ length, kept }) => length.after < length.before || kept < MIN_KEPT_BY_EDIT),
    isReplaced: replacements.length > 0,
    replacements,
    isHalved: halved !== undefined,
    length: (halved ?? whole).length,
    // Where the record does not say how many it had, a page with none under another title is taken to have lost them.
    hasLostMostLinks:
      links === undefined ? shown.links === 0 && title !== undefined && !hasSameTitle : 2 * shown.links < links,
  };
}
