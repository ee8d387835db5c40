import { STUB_CHARS } from '../../model/page-content.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { tidy } from '../tree.ts';
import { type ParsedElement, textsIn } from './snapshot-adapter.ts';

/** A request to switch scripts on is short, and names JavaScript in almost any language. */
const NAMES_SCRIPTS = /java\s?script|\bjs\b|\bscript(?:s|ing)\b/i;
const MAX_NOTICE_CHARS = 600;
/** Text in these does not make a page of an app's shell. */
const NO_CONTENT = new Set(['noscript', 'nav', 'header', 'footer', 'aside', 'a', 'button']);

/**
 * Opens the `noscript` elements that hold content. The parser takes their markup for text, and each is parsed by
 * itself: parsed with the page, a tracking pixel would end the `head`, and a `meta` tag could redirect the page.
 */
export class Noscripts {
  readonly #parse: (html: string) => ParsedElement;
  readonly #opened: ParsedElement[] = [];
  #length = 0;
  #isParsingOne = false;

  constructor(parse: (html: string) => ParsedElement) {
    this.#parse = parse;
  }

  /** Call for each node that the parser creates. */
  record(node: ParsedElement): void {
    if (node.tag === 'noscript' && !this.#isParsingOne) node.keep();
  }

  /** Call for each element of the finished tree. */
  open(element: ParsedElement): void {
    if (element.tag !== 'noscript') return;
    const [markup] = element.children.splice(0);
    if (typeof markup !== 'string' || element.parent?.tag === 'head') return;
    this.#isParsingOne = true;
    const body = this.#parse(`<!doctype html><body>${markup}`).children.at(-1) as ParsedElement;
    this.#isParsingOne = false;

    const text = tidy([...textsIn(body.children)].join(' '));
    // Without text it is a tracker, or the copy of a picture that loads lazily.
    if (text === '' || (text.length <= MAX_NOTICE_CHARS && NAMES_SCRIPTS.test(text))) return;
    element.children = body.children.filter((node) => typeof node === 'string' || node.tag !== 'meta');
    this.#opened.push(element);
    this.#length += text.length;
  }

  /** A few words on a page that has no others are a notice too, whatever they say. */
  dropIfShell(root: SnapshotElement): void {
    if (this.#opened.length === 0 || this.#length >= STUB_CHARS || hasContent(root)) return;
    for (const element of this.#opened) element.children = [];
  }
}

function hasContent(node: SnapshotNode): boolean {
  if (typeof node === 'string') return node.trim() !== '' && !isPlaceholder(node.trim());
  return !(node.marks & Mark.hidden) && !NO_CONTENT.has(node.tag) && node.children.some(hasContent);
}
