import type { Content, Evidence } from '../../model/evidence.ts';
import type { Fault } from '../../model/fault.ts';
import { sha256 } from '../../runtime/sha256.ts';
import type { IndexedPage, PlanInput } from './input.ts';
import { resemblance, shareKept, shinglesOf, sketchOf } from './sketch.ts';

/** A text with less of its former words than this has lost some, although it is no shorter. */
const MIN_KEPT_BY_EDIT = 0.8;
const MIN_RESEMBLANCE = 0.6;
/** A fault that this many unchanged pages have is taken to cost no text, unless it is the site's own code that is missing. */
const MIN_UNHARMED_PAGES = 2;

/** How what a page's address shows now differs from its document. */
export interface Change {
  page: IndexedPage;
  /** The page's own, or that of the page which it redirects to or is a duplicate of. */
  shown: Content;
  sketch: string;
  hasSameTitle: boolean;
  /** Some of its text is gone. */
  hasShrunk: boolean;
  /** Less than half of its words are left, however long the new text is. */
  isReplaced: boolean;
  isHalved: boolean;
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
  /** By id, for each indexed page whose address shows another text than before. */
  readonly changes: Map<string, Change> = new Map();
  readonly #evidence: ReadonlyMap<string, Evidence>;
  /** As a state has it. */
  readonly notFound: string | undefined;
  readonly #harmlessFaults: string[];

  constructor({ indexed, evidence, notFoundTitles }: PlanInput) {
    this.notFound = notFoundTitles === undefined ? undefined : titleHash(notFoundTitles);
    this.pages = new Map(indexed.map((page) => [page.id, page]));
    this.#evidence = evidence;
    const unharmed = new Map<string, number>();
    for (const page of indexed) {
      const shown = this.#shownAt(page.id);
      if (shown && shown.textHash !== page.textHash) this.changes.set(page.id, compare(page, shown));
      else if (shown)
        for (const { id, isCode } of evidence.get(page.id)?.faults ?? [])
          if (!isCode) unharmed.set(id, 1 + (unharmed.get(id) ?? 0));
    }
    this.#harmlessFaults = [...unharmed].flatMap(([id, pages]) => (pages >= MIN_UNHARMED_PAGES ? id : []));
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

function compare(page: IndexedPage, shown: Content): Change {
  const { sketch, title, links } = page.state;
  const shingles = shinglesOf(shown.text());
  const kept = shareKept(sketch, shingles);
  const hasSameTitle = title === titleHash(shown.title);
  return {
    page,
    shown,
    sketch: sketchOf(shingles),
    hasSameTitle,
    hasShrunk: shown.textLength < page.textLength || kept < MIN_KEPT_BY_EDIT,
    isReplaced: kept < 0.5,
    isHalved: 2 * shown.textLength < page.textLength,
    // Where the record does not say how many it had, a page with none under another title is taken to have lost them.
    hasLostMostLinks:
      links === undefined ? shown.links === 0 && title !== undefined && !hasSameTitle : 2 * shown.links < links,
  };
}
