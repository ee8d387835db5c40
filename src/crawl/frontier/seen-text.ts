import type { PageLines } from './page-lines.ts';

/** Up to twice as many are held. A line that was forgotten counts as new, which can only cost visits. */
const MAX_LINES = 250_000;
/** A page with this many new lines is no variant of another, so the rest of it is only noted. */
const MANY_NEW_LINES = 12;

export interface Novelty {
  isNew: boolean;
  /** The number of the page that it repeats, or its own: the latest page that was the first to have one of its lines. */
  original: number;
  /** A hash of its title and first heading, if it has a heading. */
  name?: number;
}

/** The lines of text that a crawl has met, each with the page that had it first. */
export class SeenText {
  #recent = new Map<number, number>();
  #older = new Map<number, number>();
  #pages = 0;

  /** A word of the URL that earlier URLs had too says nothing by appearing in the text, as the name of a chosen filter. */
  add(page: PageLines | undefined, earlierWords: ReadonlySet<string>): Novelty {
    const ordinal = ++this.#pages;
    if (!page) return { isNew: false, original: 0 };
    page.setEarlierWords(earlierWords);
    let [newLines, original] = [0, 0];

    for (const index of page.hashes.lines.keys()) {
      const { hash, isProse, isOutside } = page.line(index);
      let first = this.#firstWith(hash);
      if (first === undefined) {
        const [label, withoutUrlWords, withoutEchoes] =
          isProse || newLines >= MANY_NEW_LINES ? [] : page.formsOf(index);
        for (const form of [label, withoutEchoes]) if (form !== undefined) first ??= this.#firstWith(form);
        if (first === undefined) newLines += 1;
        first ??= ordinal;
        for (const form of [hash, label, withoutEchoes, withoutUrlWords])
          if (form !== undefined) this.#note(form, first);
      }
      if (!isOutside) original = Math.max(original, first);
    }
    return { isNew: newLines > 0, original, name: page.hashes.name };
  }

  #firstWith(hash: number): number | undefined {
    return this.#recent.get(hash) ?? this.#older.get(hash);
  }

  #note(hash: number, page: number): void {
    if (this.#firstWith(hash) !== undefined) return;
    if (this.#recent.size >= MAX_LINES) [this.#older, this.#recent] = [this.#recent, new Map<number, number>()];
    this.#recent.set(hash, page);
  }
}
