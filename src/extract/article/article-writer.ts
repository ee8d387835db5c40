import { Mark, type Snapshot, type SnapshotElement } from '../../model/snapshot.ts';
import { idOfAnchor } from '../anchors.ts';
import { isLinkable } from '../link-targets.ts';
import { isNote, isNoteTitle } from '../notes.ts';
import { isFrame, tidy } from '../tree.ts';
import { baseOf, linkTarget, pictureSource } from './addresses.ts';
import { CodeText, isCodeLine, isCodeTable, languageOf, signOf } from './code.ts';
import { attribute, HtmlBuilder } from './html-builder.ts';
import { escapeHtml, TICK_BOX } from './markup.ts';

const CONTAINERS = new Set('blockquote dd details dl figcaption figure li ol ul'.split(' '));
const TABLE_PARTS = new Set('caption tbody td tfoot th thead tr'.split(' '));
/** Inline tags, each with the tag that the article uses for it. */
const INLINES = new Map([
  ...'code del em kbd mark strong sub sup'.split(' ').map((tag) => [tag, tag] as const),
  ...Object.entries({ b: 'strong', i: 'em', cite: 'em', dfn: 'em', var: 'em', s: 'del', samp: 'code', tt: 'code' }),
]);
/** Starts a picture outside the main content. `draft` drops those if the page turns out to mark a main content. */
const OUTSIDE = '<img outside';

/** What the walk knows of an element's place. */
export interface Place {
  inMain: boolean;
  inHeading: boolean;
}

export interface Heading {
  level: number;
  anchor: string;
}

/** What `close` has to undo. */
export type Opened =
  | 'nothing'
  | 'box'
  | 'block'
  | 'container'
  | 'note'
  | 'table'
  | 'lines'
  | 'term'
  | 'title'
  | 'inline'
  | 'code'
  | 'code-line'
  | 'muted';

/** Makes the article of the elements and the text that the walk for the page's blocks passes. */
export class ArticleWriter {
  readonly #html = new HtmlBuilder();
  readonly #snapshot: Snapshot;
  /** The walk's own list, from the root to the parent of the element that is opened. */
  readonly #ancestors: readonly SnapshotElement[];
  /** For each table that is open, whether it is written as one. */
  readonly #tables: boolean[] = [];
  #base: string | undefined;
  #code: CodeText | undefined;
  #isMuted = false;
  /** A term that opens a section is a heading to the walk, but stays a term here, with its lines and links. */
  #isInTerm = false;
  #openNotes = 0;
  #hasPictureOutside = false;

  constructor(snapshot: Snapshot, ancestors: readonly SnapshotElement[]) {
    this.#snapshot = snapshot;
    this.#ancestors = ancestors;
  }

  open(element: SnapshotElement, place: Place, heading: Heading | undefined): Opened {
    const { tag, attrs, marks } = element;
    if (this.#isMuted) return 'nothing';
    if (this.#code && tag === 'button') {
      this.#isMuted = true;
      return 'muted';
    }
    if (this.#code) return this.#openInCode(element, this.#code);

    if (attrs.id && isLinkable(element)) this.#html.anchor(attrs.id);
    if (attrs.name && tag === 'a') this.#html.anchor(attrs.name);
    if (heading && tag === 'dt') {
      this.#isInTerm = true;
      this.#html.openLines(tag);
      return 'term';
    }
    if (heading) {
      this.#html.openLines(`h${heading.level}`, idOfAnchor(heading.anchor));
      return 'lines';
    }
    // Most of a page's elements are spans that mean nothing.
    if (tag === 'span' && marks === 0) return 'nothing';
    const inHeading = this.#isInHeading(place);
    const structure = inHeading ? undefined : this.#openStructure(element);
    if (structure) return structure;

    const isBlock = marks & Mark.block || tag === 'p';
    const box = isBlock && !inHeading ? 'block' : marks & Mark.box || tag === 'text' ? 'box' : 'nothing';
    this.#separate(box);
    if (tag === 'img') this.#picture(element, place);
    else if (tag === 'br') this.#html[inHeading ? 'space' : 'lineBreak']();
    else if (tag === 'input') this.tickBox(element);
    return this.#openInline(element, inHeading) ? 'inline' : box;
  }

  /** A bold line that names what follows. */
  openTitle(): Opened {
    if (this.#isMuted || this.#code) return 'nothing';
    this.#html.openLines('p');
    return this.#html.openInline('strong') ? 'title' : 'lines';
  }

  close(element: SnapshotElement, place: Place, opened: Opened): void {
    if (opened === 'nothing') return;
    if (opened === 'muted') this.#isMuted = false;
    else if (opened === 'code-line') this.#code?.closeLine();
    else if (opened === 'code') this.#closeCode(element);
    else if (opened === 'lines') this.#html.closeLines();
    else if (opened === 'term') {
      this.#isInTerm = false;
      this.#html.closeLines();
    } else if (opened === 'title') {
      this.#html.closeInline();
      this.#html.closeLines();
    } else if (opened === 'container') this.#html.closeContainer();
    else if (opened === 'note') {
      this.#openNotes -= 1;
      this.#html.closeContainer();
    } else if (opened === 'table') this.#html[this.#tables.pop() ? 'closeContainer' : 'endLine']();
    else if (opened === 'inline') {
      this.#html.closeInline();
      if (element.marks & Mark.box)
        this.#separate(element.marks & Mark.block && !this.#isInHeading(place) ? 'block' : 'box');
    } else this.#separate(opened);
  }

  text(text: string): void {
    if (this.#isMuted) return;
    if (this.#code) this.#code.write(text);
    else this.#html.text(text);
  }

  /** Writes a space in place of an element that is left out. */
  space(): void {
    this.#html.space();
  }

  endBlock(): void {
    this.#html.endBlock();
  }

  draft(hasMain: boolean): string {
    const html = this.#html.toString();
    if (!this.#hasPictureOutside) return html;
    return hasMain ? html.replace(/<img outside[^>]*>/g, '') : html.replaceAll(OUTSIDE, '<img');
  }

  #isInHeading({ inHeading }: Place): boolean {
    return inHeading && !this.#isInTerm;
  }

  #separate(box: 'block' | 'box' | 'nothing'): void {
    if (box === 'block') this.#html.endLine();
    else if (box === 'box') this.#html.space();
  }

  #openStructure(element: SnapshotElement): Opened | undefined {
    const { tag, attrs, marks } = element;
    if (tag === 'pre') {
      this.#code = new CodeText();
      return 'code';
    }
    if (this.#openNotes > 0 && (tag === 'p' || tag === 'div') && isNoteTitle(element)) return this.openTitle();
    if (tag === 'dt' || tag === 'summary') {
      this.#html.openLines(tag);
      return 'lines';
    }
    if (tag === 'table') {
      const holdsData = attrs.role !== 'presentation' && !isCodeTable(element);
      this.#tables.push(holdsData);
      if (holdsData) this.#html.openContainer(tag);
      else this.#html.endLine();
      return 'table';
    }
    if (tag === 'hr') this.#html.figure('<hr>');
    if (CONTAINERS.has(tag) || (TABLE_PARTS.has(tag) && this.#tables.at(-1))) {
      this.#html.openContainer(tag, numbersOf(element, tag === 'ol' ? ['start'] : ['colspan', 'rowspan']));
      return 'container';
    }
    if (!(marks & Mark.block) || !isNote(element)) return undefined;
    this.#openNotes += 1;
    this.#html.openContainer('blockquote');
    return 'note';
  }

  #openInline(element: SnapshotElement, inHeading: boolean): boolean {
    const name = INLINES.get(element.tag);
    if (name) return this.#html.openInline(name);
    const href = element.tag === 'a' ? linkTarget(element) : undefined;
    if (href === undefined) return false;
    const isOwnLink = inHeading && href.includes('#') && pageOf(href) === pageOf(this.#snapshot.url);
    return !isOwnLink && this.#html.openInline('a', attribute('href', href));
  }

  #openInCode(element: SnapshotElement, code: CodeText): Opened {
    if (element.tag === 'br') code.write('\n');
    if (!isCodeLine(element)) return 'nothing';
    code.openLine(signOf(element));
    return 'code-line';
  }

  #closeCode(pre: SnapshotElement): void {
    const text = String(this.#code).toWellFormed();
    const isDiff = this.#code?.isDiff;
    this.#code = undefined;
    if (text === '') return;
    const language = isDiff ? 'diff' : languageOf(pre, this.#ancestors, text);
    const marking = language ? attribute('class', `language-${language}`) : '';
    this.#html.figure(`<pre><code${marking}>${escapeHtml(text)}</code></pre>`);
  }

  /** The state of a task in a list. A box that can be ticked belongs to a form, and says nothing. */
  tickBox({ attrs: { type, disabled, checked } }: SnapshotElement): void {
    if (type !== 'checkbox' || disabled === undefined) return;
    if (!this.#ancestors.slice(-2).some(({ tag }) => tag === 'li')) return;
    this.#html.text(`${checked === undefined ? TICK_BOX.open : TICK_BOX.done} `);
  }

  #picture(image: SnapshotElement, { inMain }: Place): void {
    this.#base ??= baseOf(this.#snapshot);
    const frame = this.#ancestors.findLast(isFrame)?.attrs.src;
    const source = pictureSource(image, URL.parse(frame ?? '', this.#base)?.href ?? this.#base);
    if (source === undefined) return;
    this.#hasPictureOutside ||= !inMain;
    const attributes = attribute('src', source) + attribute('alt', tidy(image.attrs.alt ?? ''));
    this.#html.inline(`${inMain ? '<img' : OUTSIDE}${attributes}${numbersOf(image, ['width', 'height'])}>`);
  }
}

function numbersOf({ attrs }: SnapshotElement, names: string[]): string {
  return names.map((name) => (/^\d{1,6}$/.test(attrs[name] ?? '') ? ` ${name}="${attrs[name]}"` : '')).join('');
}

/** The URL without its anchor, be that a fragment or the query of a hash route. */
function pageOf(url: string): string {
  return url.replace(/#(?![/!]).*|(?<=#[/!][^?#]*)[?#].*/s, '').replace(/#[/!]*$/, '');
}
