import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { elementsOf, find, isCode, textOf } from '../tree.ts';

const LINE_TAGS = new Set(['div', 'p', 'tr', 'li']);
const LINE_CLASS = /(?:^|\s)(?:(?:code|token|ec|cm)-)?line(?:\s|$)/;
const CHANGE_CLASS = /(?:^|\s)(?:(del|diff remove)|ins|diff add)(?:\s|$)/;
const NUMBERS_CLASS = /line-?n(?:o|um)|gutter|(?:^|[\s-])lnt?(?:[\s-]|$)/i;
const WRAPPER_CLASS = /(?:^|\s)(?:language|highlight(?:-source|-text)?)-([\w+#.-]+)/;
const OWN_CLASS = /(?:^|\s)(?:lang-|brush:\s*|sourceCode\s+)([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:none|default|undefined|plain|plaintext|nohighlight|wrapper|container)$/;
const TABLE_PARTS = new Set(['table', 'tbody', 'tr', 'td']);
const MAX_WRAPPERS = 3;

type Sign = '+' | '-';

/** Gathers the text of a `pre`, whether its highlighter ends lines with newlines, with `br` or with elements. */
export class CodeText {
  #text = '';
  #isAtLineStart = true;
  /** An element has just ended the line, so a newline that follows it ends no other. */
  #isLineEnded = false;
  #lineStart = 0;
  /** The diff signs, by the offset of their line. */
  readonly #signs = new Map<number, Sign>();

  /** Whether only colour tells removed lines from the rest. Lines that are just added make sense without a sign. */
  get isDiff(): boolean {
    const signs = [...this.#signs];
    return signs.some(([, sign]) => sign === '-') && signs.some(([at, sign]) => this.#text[at] !== sign);
  }

  write(text: string): void {
    const fresh = this.#isLineEnded && text.startsWith('\n') ? text.slice(1) : text;
    this.#isLineEnded = false;
    if (fresh === '') return;
    this.#text += fresh;
    this.#isAtLineStart = fresh.endsWith('\n');
  }

  openLine(sign: Sign | undefined): void {
    this.#isLineEnded = false;
    if (!this.#isAtLineStart) this.write('\n');
    this.#lineStart = this.#text.length;
    if (sign) this.#signs.set(this.#lineStart, sign);
  }

  closeLine(): void {
    if (this.#isAtLineStart && this.#text.length > this.#lineStart) return;
    this.write('\n');
    this.#isLineEnded = true;
  }

  toString(): string {
    const text = this.isDiff
      ? this.#text.replace(/(?<=^|\n)/g, (_, at: number) => this.#signs.get(at) ?? ' ')
      : this.#text;
    return text
      .replace(/[^\P{Cc}\t\n]|[\u200b\ufeff]/gu, '')
      .replaceAll('\u00a0', ' ')
      .replace(/^\s*\n/, '')
      .trimEnd();
  }
}

export function isCodeLine({ tag, attrs }: SnapshotElement): boolean {
  return LINE_TAGS.has(tag) || (attrs.class?.includes('line') === true && LINE_CLASS.test(attrs.class));
}

/** For a line that its highlighter marks as added or removed. */
export function signOf({ attrs }: SnapshotElement): Sign | undefined {
  const change = attrs.class === undefined ? null : CHANGE_CLASS.exec(attrs.class);
  return change ? (change[1] ? '-' : '+') : undefined;
}

/** Line numbers, and the label that names a sample's language. */
export function isCodeDecoration(element: SnapshotElement, parent: SnapshotElement | undefined): boolean {
  const name = element.attrs.class;
  // A quick way out for a highlighter's tokens, whose classes have a letter or two.
  if (name === undefined || (name.length < 3 && name !== 'ln')) return false;
  if (name === 'lang') return WRAPPER_CLASS.test(parent?.attrs.class ?? '');
  return NUMBERS_CLASS.test(name) && /^[\d\s]+$/.test(textOf(element)) && element.tag !== 'pre';
}

/** A table of one row, perhaps under a title, that only puts line numbers beside the code. */
export function isCodeTable(table: SnapshotElement): boolean {
  const rows = elementsOf(table).flatMap((child) => (child.tag === 'tr' ? child : elementsOf(child)));
  const isTitle = (row: SnapshotElement): boolean =>
    elementsOf(row).every(({ tag, attrs }) => tag === 'th' && attrs.colspan === '2');
  return rows.filter((row) => !isTitle(row)).length === 1 && find(table, ({ tag }) => tag === 'pre') !== undefined;
}

/** The `pre` and `code` elements of a sample, however they nest, each after those that it holds. */
function codeElementsOf(element: SnapshotElement, found: SnapshotElement[] = []): SnapshotElement[] {
  for (const child of element.children)
    if (typeof child !== 'string' && !(child.marks & Mark.hidden)) codeElementsOf(child, found);
  if (isCode(element)) found.push(element);
  return found;
}

/** The language of a sample, as its markup names it. `ancestors` runs from the root to the parent of `pre`. */
export function languageOf(
  pre: SnapshotElement,
  ancestors: readonly SnapshotElement[],
  code: string,
): string | undefined {
  const own = codeElementsOf(pre);
  const wrappers = ancestors
    .filter(({ tag }) => !TABLE_PARTS.has(tag))
    .slice(-MAX_WRAPPERS)
    .filter(({ tag }) => tag === 'div' || tag === 'figure');
  for (const element of [...own, ...wrappers.reverse()]) {
    const { class: name = '', 'data-lang': lang, 'data-language': language } = element.attrs;
    const named = WRAPPER_CLASS.exec(name) ?? (isCode(element) ? OWN_CLASS.exec(name) : null);
    const found = (named?.[1] ?? language ?? lang ?? '').toLowerCase();
    // Sphinx names no language for its default, by which a sample that starts with this prompt is a Python session.
    if (found === 'default' && code.startsWith('>>>')) return 'pycon';
    if (/^[\w+#.-]{1,30}$/.test(found))
      return NO_LANGUAGE.test(found) ? undefined : found.replace(/^python3$/, 'python');
  }
  return undefined;
}
