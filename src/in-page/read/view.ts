import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { withoutAnchor } from '../../model/url-parts.ts';
import { getComputedStyle } from '../natives.ts';
import { saysSomething } from './shown-text.ts';
import { sourceOf } from './snapshot.ts';

const OVERLAYS =
  'dialog, [popover], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip], [role=status], [role=alert]';

/** A piece of text, with the element that holds it. */
export interface Run {
  text: string;
  holder: Element;
  /** It is the label of a button. */
  isLabel: boolean;
}

/** What the page shows at one moment, in the form in which two moments are compared. */
export class View {
  readonly root: SnapshotElement;
  readonly runs: Run[] = [];
  /** Hidden links too, by the page that they lead to. */
  readonly links: Map<string, SnapshotElement> = new Map();
  readonly #title = withoutNumbers(document.title);
  readonly #holders = new Set<Element>();
  readonly #headings: string[] = [];

  constructor(root: SnapshotElement) {
    this.root = root;
    this.#read(root, true, false);
  }

  /** The runs that a later view no longer shows, labels aside. */
  lostBy(later: View): Run[] {
    const shown = new Set(later.runs.map(({ text }) => text));
    return this.runs.filter(({ text, isLabel }) => !isLabel && !shown.has(text));
  }

  /** The runs of a later view that stand in a new place, with a text that it shows more often. */
  gainedBy(later: View): Run[] {
    const surplus = new Map<string, number>();
    for (const { text } of later.runs) surplus.set(text, (surplus.get(text) ?? 0) + 1);
    for (const { text } of this.runs) surplus.set(text, (surplus.get(text) ?? 0) - 1);
    return later.runs.filter(({ text, holder }) => (surplus.get(text) ?? 0) > 0 && !this.#holders.has(holder));
  }

  /** Whether another language or another view has taken the page's place. A pager keeps the page's heading. */
  isReplacedBy(later: View): boolean {
    if (this.root.attrs.lang !== later.root.attrs.lang) return true;
    const [heading, other] = this.#headings;
    if (heading !== undefined && other === undefined) return !later.#headings.includes(heading);
    return this.#title !== later.#title && 2 * lengthOfRuns(this.lostBy(later)) > lengthOfRuns(this.runs);
  }

  /** Whether a run of a later view lies in something that has since opened over the page. */
  isCoveredBy({ holder }: Run): boolean {
    for (let box: Element | undefined = holder; box && !this.#holders.has(box); box = parentOf(box)) {
      const { position, zIndex } = getComputedStyle(box);
      if (position === 'fixed' || (position === 'absolute' && Number(zIndex) > 1) || box.matches(OVERLAYS)) return true;
    }
    return false;
  }

  #read(node: SnapshotElement, isParentShown: boolean, inButton: boolean): void {
    const { tag, attrs, marks } = node;
    const isShown = isParentShown && !(marks & Mark.hidden);
    const isLabel = inButton || tag === 'button';
    const holder = sourceOf(node);
    const runsBefore = this.runs.length;
    if (tag === 'a' && attrs.href?.startsWith('http')) this.links.set(withoutAnchor(attrs.href), node);

    for (const child of node.children) {
      if (typeof child !== 'string') this.#read(child, isShown, isLabel);
      else if (holder && isShown && !(marks & Mark.invisible) && saysSomething(child))
        this.runs.push({ text: child.trim(), holder, isLabel });
    }
    const first = this.runs[runsBefore];
    if (holder && first) this.#holders.add(holder);
    if (tag === 'h1' && first) this.#headings.push(withoutNumbers(first.text));
  }
}

export function lengthOfRuns(runs: Run[]): number {
  return runs.reduce((length, { text }) => length + text.length, 0);
}

export function withoutNumbers(text: string): string {
  return text.replace(/\p{N}+/gu, '0');
}

function parentOf(element: Element): Element | undefined {
  return element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
}
