import { BLOCK_END } from '../../model/article.ts';
import { UNSEEN_CHARACTERS } from '../tree.ts';
import { escapeHtml } from './markup.ts';

/** Anything but single spaces, and printable ASCII that needs no escape. */
const NEEDS_CARE = /[^ !#-%'-;=?-~]| {2}/;

interface Tag {
  name: string;
  attributes: string;
}

/** Tags that are written only once something stands in them. */
class LazyTags {
  readonly #tags: Tag[] = [];
  #written = 0;

  has(name: string): boolean {
    return this.#tags.some((tag) => tag.name === name);
  }

  push(name: string, attributes = ''): void {
    this.#tags.push({ name, attributes });
  }

  pop(): string {
    const html = this.closeTo(this.#tags.length - 1);
    this.#tags.pop();
    return html;
  }

  isOpen(name: string): boolean {
    return this.#tags.some((tag, index) => tag.name === name && index < this.#written);
  }

  open(): string {
    let html = '';
    while (this.#written < this.#tags.length) {
      const tag = this.#tags[this.#written++];
      html += `<${tag?.name}${tag?.attributes}>`;
    }
    return html;
  }

  closeTo(depth: number): string {
    let html = '';
    while (this.#written > depth) html += `</${this.#tags[--this.#written]?.name}>`;
    return html;
  }
}

/**
 * Writes HTML of one shape, however the page nests its elements: containers hold lines, lines hold inline elements and
 * text, and no element is empty but a table's cell. A link around several lines is repeated in each.
 */
export class HtmlBuilder {
  readonly #containers = new LazyTags();
  readonly #inlines = new LazyTags();
  readonly #lineTags: { name: string; id: string }[] = [];
  readonly #usedIds = new Set<string>();
  #html = '';
  #openLine: string | undefined;
  #gap: '' | ' ' | '<br>' = '';
  #waitingIds: string[] = [];

  openContainer(name: string, attributes = ''): void {
    this.endLine();
    this.#containers.push(name, attributes);
    if (name === 'td' || name === 'th') this.#html += this.#containers.open();
  }

  closeContainer(): void {
    this.endLine();
    this.#html += this.#containers.pop();
  }

  /** Lines are paragraphs, unless this says what else. */
  openLines(name: string, id = ''): void {
    this.endLine();
    this.#lineTags.push({ name, id });
  }

  closeLines(): void {
    this.endLine();
    this.#lineTags.pop();
  }

  /** Refuses an element inside one of its kind. */
  openInline(name: string, attributes = ''): boolean {
    if (this.#inlines.has(name)) return false;
    this.#inlines.push(name, attributes);
    return true;
  }

  closeInline(): void {
    this.#html += this.#inlines.pop();
  }

  /** Links to this id will lead to whatever is written next. */
  anchor(id: string): void {
    this.#waitingIds.push(id);
  }

  space(): void {
    this.#gap ||= ' ';
  }

  lineBreak(): void {
    this.#gap = '<br>';
  }

  text(text: string): void {
    if (text === '\n' || text === ' ') return this.space();
    const spaced = NEEDS_CARE.test(text)
      ? escapeHtml(text.replace(UNSEEN_CHARACTERS, '').replace(/[\s\p{Cc}]+/gu, ' ')).toWellFormed()
      : text;
    const words = spaced.trim();
    if (spaced.startsWith(' ')) this.space();
    if (words === '') return;
    this.inline(words);
    if (spaced.endsWith(' ')) this.space();
  }

  inline(html: string): void {
    if (this.#openLine === undefined) {
      const { name = 'p', id = '' } = this.#lineTags.at(-1) ?? {};
      this.#html += `${this.#containers.open()}<${name}${this.#claim(id)}>`;
      this.#openLine = name;
    } else this.#html += this.#gap;
    this.#gap = '';
    this.#html += this.#anchors() + this.#inlines.open() + html;
  }

  /** An element that takes whole lines and holds no others. */
  figure(html: string): void {
    this.endLine();
    this.#html += this.#containers.open() + this.#anchors() + html;
  }

  endLine(): void {
    if (this.#openLine === undefined) return;
    this.#html += `${this.#inlines.closeTo(0)}</${this.#openLine}>`;
    this.#openLine = undefined;
  }

  endBlock(): void {
    this.#html += BLOCK_END;
  }

  toString(): string {
    this.endLine();
    return this.#html;
  }

  #anchors(): string {
    if (this.#waitingIds.length === 0 || this.#inlines.isOpen('a')) return '';
    const claimed = this.#waitingIds.map((id) => this.#claim(id)).filter(Boolean);
    this.#waitingIds = [];
    return claimed.map((id) => `<a${id}></a>`).join('');
  }

  #claim(id: string): string {
    if (id === '' || this.#usedIds.has(id)) return '';
    this.#usedIds.add(id);
    return attribute('id', id);
  }
}

export function attribute(name: string, value: string): string {
  const safe = NEEDS_CARE.test(value) ? escapeHtml(value.replace(/\p{Cc}/gu, ' ')).toWellFormed() : value;
  return ` ${name}="${safe}"`;
}
