import type { Block, PageContent } from '../../model/page-content.ts';
import type { LineForms, LineHashes } from '../../model/page-digests.ts';
import { afterOrigin } from '../../model/url-parts.ts';
import { wordsOf, wordsOfUrl } from '../../url/shape.ts';
import { holdsYear, maskCalendarNames, maskDates } from './dates.ts';

/** A longer line is prose, and is compared as it stands. */
const MAX_LABEL_CHARS = 300;
/** A line is stored as one number: its hash in the low 30 bits, and the two flags above them. */
const HASH_BITS = 0x3fffffff;
const IS_PROSE = 1 << 30;
const IS_OUTSIDE = 1 << 31;

export interface Line {
  hash: number;
  isProse: boolean;
  isOutside: boolean;
}

interface Text {
  /** The title, then each block that is more than links. */
  lines: Block[];
  heading?: string;
  lang: string;
  isDated: boolean;
}

/** The hashes of a page's lines. Given those of an earlier run, it decodes the reading only for a form that they lack. */
export class PageLines {
  readonly hashes: LineHashes;
  readonly #key: string;
  readonly #readingOf: () => PageContent;
  readonly #urlWords: ReadonlySet<string>;
  #text: Text | undefined;

  constructor(key: string, readingOf: () => PageContent, known?: LineHashes) {
    this.#key = key;
    this.#readingOf = readingOf;
    this.#urlWords = new Set(wordsOfUrl(key));
    this.hashes = known ?? hashesOf(this.#decode());
  }

  line(index: number): Line {
    const line = this.hashes.lines[index] ?? 0;
    return { hash: line & HASH_BITS, isProse: (line & IS_PROSE) !== 0, isOutside: (line & IS_OUTSIDE) !== 0 };
  }

  /** Sets the echoes: the words of this page's URL that earlier URLs had too. Call it before `formsOf`. */
  setEarlierWords(earlierWords: ReadonlySet<string>): void {
    const echoes = [...this.#urlWords].filter((word) => earlierWords.has(word)).join(' ');
    if (echoes === this.hashes.echoes) return;
    const unaffected = Object.entries(this.hashes.forms).filter(([, forms]) => forms.length === 1);
    Object.assign(this.hashes, { echoes, forms: Object.fromEntries(unaffected) });
  }

  formsOf(index: number): LineForms {
    return (this.hashes.forms[index] ??= this.#hashForms(index));
  }

  #hashForms(index: number): LineForms {
    const { lines, lang, isDated } = this.#decode();
    const label = masked(lines[index] ?? { text: '' }, lang, isDated);
    const words = wordsOf(label);
    const echoes = new Set(this.hashes.echoes.split(' '));
    return [label, ...without(words, this.#urlWords), ...without(words, echoes)].map(hashOf) as LineForms;
  }

  #decode(): Text {
    if (this.#text) return this.#text;
    const { title, blocks, lang } = this.#readingOf();
    const heading = blocks.find(({ level, outside }) => level && !outside)?.text;
    const lines = [{ text: title, level: 1 }, ...blocks.filter(({ outside }) => outside !== 'links')];
    const isDated = holdsYear(heading ?? title) || holdsYear(afterOrigin(this.#key));
    return (this.#text = { lines, heading, lang, isDated });
  }
}

function hashesOf({ lines, heading }: Text): LineHashes {
  return {
    name: heading === undefined ? undefined : hashOf(`${lines[0]?.text}\n${heading}`),
    lines: lines.map(
      ({ text, outside }) => hashOf(text) | (text.length > MAX_LABEL_CHARS ? IS_PROSE : 0) | (outside ? IS_OUTSIDE : 0),
    ),
    forms: {},
    echoes: '',
  };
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
  return (hash ^ (hash >>> 30)) & HASH_BITS;
}
