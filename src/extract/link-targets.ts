import { Mark, type SnapshotElement } from '../model/snapshot.ts';
import { isFrame, isHeadingTag, isMain } from './tree.ts';

/** Their ids are for scripts and labels, or name the page as a whole. */
const UNLINKED = new Set(['html', 'body', 'input', 'button', 'label', 'svg']);
/** A form's fields count too: they show without being text. */
const PICTURES = new Set(['img', 'video', 'canvas', 'iframe', 'embed', 'object', 'select', 'textarea', 'form']);
/** A sign such as `§` beside a heading is no text. */
const WORD = /[\p{L}\p{N}]/u;

/** An element that a link with this fragment scrolls to. */
export interface Target {
  name: string;
  element: SnapshotElement;
  parent: SnapshotElement;
}

type Content = 'nothing' | 'picture' | 'text';

export function isLinkable(element: SnapshotElement): boolean {
  return !UNLINKED.has(element.tag) && !isMain(element);
}

/** Where links into one page scroll to. It walks the page twice at most, however often it is asked. */
export class LinkTargets {
  static readonly #byRoot = new WeakMap<SnapshotElement, LinkTargets>();

  readonly #root: SnapshotElement;
  readonly #byId = new Map<string, SnapshotElement>();
  readonly #byName = new Map<string, SnapshotElement>();
  #beside: Map<SnapshotElement, Target> | undefined;

  static of(root: SnapshotElement): LinkTargets {
    const targets = LinkTargets.#byRoot.get(root) ?? new LinkTargets(root);
    LinkTargets.#byRoot.set(root, targets);
    return targets;
  }

  private constructor(root: SnapshotElement) {
    this.#root = root;
    this.#collect(root);
  }

  /** The first name that scrolls to the element, or to a displayed part of it. */
  within(element: SnapshotElement): string | undefined {
    let name = this.#nameOf(element);
    for (const child of element.children) {
      if (name !== undefined) break;
      if (typeof child !== 'string' && !(child.marks & Mark.hidden)) name = this.within(child);
    }
    return name;
  }

  /** The nearest target outside the element with no text between them: a section that it opens, or an empty marker. */
  beside(element: SnapshotElement): Target | undefined {
    this.#beside ??= this.#findNeighbours();
    return this.#beside.get(element);
  }

  #collect(element: SnapshotElement): void {
    const { id, name } = element.attrs;
    if (id && !this.#byId.has(id)) this.#byId.set(id, element);
    if (name && element.tag === 'a' && !this.#byName.has(name)) this.#byName.set(name, element);
    if (isFrame(element)) return;
    for (const child of element.children) if (typeof child !== 'string') this.#collect(child);
  }

  /** A browser scrolls to the first element with that id, and only if there is none to the first `a` of that name. */
  #nameOf(element: SnapshotElement): string | undefined {
    const { id, name } = element.attrs;
    const isFirst = id !== undefined && this.#byId.get(id) === element;
    const isFirstNamed = name !== undefined && this.#byName.get(name) === element && !this.#byId.has(name);
    if (!(isFirst || isFirstNamed) || !isLinkable(element)) return undefined;
    return isFirst ? id : name;
  }

  #findNeighbours(): Map<SnapshotElement, Target> {
    const neighbours = new Map<SnapshotElement, Target>();
    /** The best target since the last text. */
    let pending: Target | undefined;

    const visit = (element: SnapshotElement, parent: SnapshotElement): Content => {
      const before = pending;
      const isHidden = (element.marks & Mark.hidden) !== 0;
      if (before) neighbours.set(element, before);
      const name = this.#nameOf(element);
      if (name !== undefined) pending = { name, element, parent };
      else if (isMain(element)) pending = undefined;

      const content = visitChildren(element);
      // What is not displayed cannot be scrolled to, a picture's name is its own, and a section's beats a marker in it.
      if (isHidden || content === 'picture' || (content === 'nothing' && before?.element === parent)) pending = before;
      else if (content === 'text' && isTitle(element)) pending = undefined;
      return isHidden ? 'nothing' : content;
    };

    const visitChildren = (element: SnapshotElement): Content => {
      let hasPicture = PICTURES.has(element.tag);
      let texts = 0;
      let last: SnapshotElement | string | undefined;
      for (const child of isFrame(element) ? [] : element.children) {
        const content = typeof child === 'string' ? contentOfText(child, element) : visit(child, element);
        hasPicture ||= content === 'picture';
        if (content !== 'text') continue;
        if (typeof child === 'string') pending = undefined;
        texts += 1;
        last = child;
      }
      // A marker that follows a heading, in a wrapper of just the two, is that heading's and not the next one's.
      if (pending && texts === 1 && typeof last === 'object' && isTitle(last)) {
        if (!neighbours.has(last)) neighbours.set(last, pending);
        pending = undefined;
      }
      return texts > 0 ? 'text' : hasPicture ? 'picture' : 'nothing';
    };

    visitChildren(this.#root);
    return neighbours;
  }
}

function contentOfText(text: string, parent: SnapshotElement): Content {
  const isText = isTitle(parent) ? /\S/.test(text) : WORD.test(text);
  return isText && !(parent.marks & Mark.invisible) ? 'text' : 'nothing';
}

function isTitle({ tag, attrs }: SnapshotElement): boolean {
  return isHeadingTag(tag) || tag === 'dt' || attrs.role === 'heading';
}
