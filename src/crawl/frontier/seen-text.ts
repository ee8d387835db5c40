import type { Block, PageContent } from '../../model/page-content.ts';
import { afterOrigin } from '../../model/url-parts.ts';
import { wordsOf, wordsOfUrl } from '../../url/shape.ts';
import { holdsYear, maskCalendarNames, maskDates } from './dates.ts';

/** Up to twice as many are held. A line that was forgotten counts as new, which can only cost visits. */
const MAX_LINES = 250_000;
/** A longer line is prose, and is compared as it stands. */
const MAX_LABEL_CHARS = 300;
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
  add(key: string, reading: PageContent | undefined, earlierWords: ReadonlySet<string>): Novelty {
    const ordinal = ++this.#pages;
    if (!reading) return { isNew: false, original: 0 };
    const { title, blocks, lang } = reading;
    const heading = blocks.find(({ level, outside }) => level && !outside)?.text;
    const isDated = holdsYear(heading ?? title) || holdsYear(afterOrigin(key));
    const urlWords = new Set(wordsOfUrl(key));
    const echoes = new Set([...urlWords].filter((word) => earlierWords.has(word)));
    let [newLines, original] = [0, 0];

    for (const block of [{ text: title, level: 1 }, ...blocks] satisfies Block[]) {
      if (block.outside === 'links') continue;
      const exact = hashOf(block.text);
      let first = this.#firstWith(exact);
      if (first === undefined) {
        const isLabel = block.text.length <= MAX_LABEL_CHARS && newLines < MANY_NEW_LINES;
        const label = isLabel ? [masked(block, lang, isDated)] : [];
        const words = label.flatMap(wordsOf);
        const forms = [...label, ...without(words, echoes)].map(hashOf);
        for (const form of forms) first ??= this.#firstWith(form);
        if (first === undefined) newLines += 1;
        first ??= ordinal;
        for (const hash of [exact, ...forms, ...without(words, urlWords).map(hashOf)]) this.#note(hash, first);
      }
      if (!block.outside) original = Math.max(original, first);
    }
    return { isNew: newLines > 0, original, name: heading === undefined ? undefined : hashOf(`${title}\n${heading}`) };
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

/** A line without the numbers and dates that do not count as saying something. */
function masked({ text, level, outside }: Block, lang: string, isDated: boolean): string {
  // Around the content stand counters, timings and request ids.
  if (outside) return maskCalendarNames(text, lang).replace(/[\da-z]+/gi, (word) => (/\d/.test(word) ? '0' : word));
  if (level) return (/\d/.test(text) ? maskCalendarNames(text, lang) : text).replace(/\p{Nd}+/gu, '0');
  return isDated ? maskDates(text, lang) : text;
}

/** The other words of a line, if it has any of these. */
function without(words: string[], dropped: ReadonlySet<string>): string[] {
  const rest = words.filter((word) => !dropped.has(word));
  return rest.length < words.length ? [`\0${[...new Set(rest)].join(' ')}`] : [];
}

/** FNV-1a, cut to the 30 bits that V8 stores without boxing. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 30)) & 0x3fffffff;
}
