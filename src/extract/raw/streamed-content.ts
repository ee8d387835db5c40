import { COMMENT, type ParsedElement } from './snapshot-adapter.ts';

type Node = ParsedElement | string;

/** A prefix of the app's choice, a letter and a number: B for a boundary, P for a placeholder, S for their segment. */
const STREAM_ID = /^(.*)([BPS]):([\da-f]+)$/;
/** `$` and a sign for the state open a Suspense boundary. */
const BOUNDARY_START = /^\$.?$/;
const BOUNDARY_END = '/$';

/**
 * Does the work of the scripts in a page that React has streamed. What was not ready at first comes at the end, in a
 * hidden segment. An empty `template` marks its place, and a fallback may follow that up to the end of the boundary.
 */
export class StreamedContent {
  readonly #segments = new Map<string, ParsedElement>();
  /** The templates and comments that were let into the tree. */
  readonly #markers = new Set<Node>();

  /** Call for each node that the parser creates. */
  record(node: ParsedElement): void {
    const { id, data = '' } = node.attrs;
    const letter = id === undefined ? undefined : STREAM_ID.exec(id)?.[2];
    const isBoundary = node.tag === COMMENT && (data === BOUNDARY_END || BOUNDARY_START.test(data));
    if (isBoundary || (letter && node.tag === 'template')) {
      node.keep();
      this.#markers.add(node);
    } else if (id && letter === 'S') this.#segments.set(id, node);
  }

  /** Replaces the markers among an element's children. Call for parents first. */
  place(element: ParsedElement): void {
    // A segment cannot move into itself.
    if (element.attrs.id !== undefined) this.#segments.delete(element.attrs.id);
    if (this.#markers.size === 0 || !element.children.some((child) => this.#markers.has(child))) return;

    const rest = element.children.toReversed();
    element.children = [];
    for (let node = rest.pop(); node !== undefined; node = rest.pop()) {
      if (typeof node === 'string' || !this.#markers.has(node)) {
        element.insert(node);
        continue;
      }
      const { id = '' } = node.attrs;
      const content = this.#take(id.replace(STREAM_ID, '$1S:$3'));
      if (content && STREAM_ID.exec(id)?.[2] === 'B') dropFallback(rest);
      for (const child of content?.toReversed() ?? []) rest.push(child);
    }
  }

  #take(id: string): Node[] | undefined {
    const segment = this.#segments.get(id);
    this.#segments.delete(id);
    return segment?.children.splice(0);
  }
}

/** `rest` is in reverse order. A fallback may hold boundaries of its own. */
function dropFallback(rest: Node[]): void {
  for (let open = 1; open > 0 && rest.length > 0; ) {
    const node = rest.pop();
    if (typeof node === 'object' && node.tag === COMMENT) open += node.attrs.data === BOUNDARY_END ? -1 : 1;
  }
}
