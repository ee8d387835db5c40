import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.ts';
import type { Visit, VisitRequest } from '../../model/visit.ts';

/**
 * A snapshot's tree at half the size and half the time to parse: the crawl decodes all workers' pages on one thread.
 * An element is its tag, marks, counts of attributes and of children, attributes, and children. Numbers that stand for
 * text are places in `strings`.
 */
interface FlatTree {
  strings: string[];
  items: (number | string)[];
}

export interface PackedVisit {
  /** Without its snapshot. */
  visit: Visit;
  snapshot?: FlatTree & { url: string };
}

export function packVisit(visit: Visit): PackedVisit {
  if (visit.kind !== 'loaded' || !visit.snapshot) return { visit };
  const { snapshot, ...rest } = visit;
  return { visit: rest, snapshot: { url: snapshot.url, ...flatten(snapshot.root) } };
}

export function unpackVisit({ visit, snapshot }: PackedVisit): Visit {
  if (visit.kind !== 'loaded' || !snapshot) return visit;
  return { ...visit, snapshot: { url: snapshot.url, root: unflatten(snapshot) } };
}

export function crashedVisit({ url = '', path = 'full' }: Partial<VisitRequest>, reason: string): Visit {
  return { url, path, hops: [], durationMs: 0, kind: 'failed', rule: 'crash', reason };
}

function flatten(root: SnapshotElement): FlatTree {
  const places = new Map<string, number>();
  const items: FlatTree['items'] = [];
  const placeOf = (text: string): number => places.get(text) ?? places.set(text, places.size).size - 1;

  function write(node: SnapshotNode): void {
    if (typeof node === 'string') {
      items.push(node);
      return;
    }
    const attrs = Object.entries(node.attrs);
    items.push(placeOf(node.tag), node.marks, attrs.length, node.children.length);
    for (const [name, value] of attrs) items.push(placeOf(name), placeOf(value));
    for (const child of node.children) write(child);
  }

  write(root);
  return { strings: [...places.keys()], items };
}

function unflatten({ strings, items }: FlatTree): SnapshotElement {
  let at = 0;
  const number = (): number => items[at++] as number;
  const string = (): string => strings[number()] as string;

  function read(): SnapshotElement {
    const tag = string();
    const marks = number();
    const attrCount = number();
    const childCount = number();
    const attrs: Record<string, string> = {};
    for (let index = 0; index < attrCount; index++) attrs[string()] = string();
    const children: SnapshotNode[] = [];
    while (children.length < childCount)
      children.push(typeof items[at] === 'string' ? (items[at++] as string) : read());
    return { tag, attrs, children, marks };
  }

  return read();
}
