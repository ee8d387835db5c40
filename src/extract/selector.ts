import { compile, type Options, selectAll } from 'css-select';
import type { SnapshotElement, SnapshotNode } from '../model/snapshot.ts';
import { textOf } from './tree.ts';

type Adapter = NonNullable<Options<SnapshotNode, SnapshotElement>['adapter']>;

/** Throws if the selector cannot be run on a snapshot. */
export function assertSelector(selector: string): void {
  if (selector.trim() === '') throw new SyntaxError('the selector is empty');
  compile(selector, { adapter: adapterOver(new Map()) });
}

/** The elements that match. Shadow roots and frames are no boundary, since a snapshot has none. */
export function select(root: SnapshotElement, selector: string): Set<SnapshotElement> {
  const parents = new Map<SnapshotNode, SnapshotElement>();
  const indexParents = (element: SnapshotElement): void => {
    for (const child of element.children) {
      if (typeof child === 'string') continue;
      parents.set(child, element);
      indexParents(child);
    }
  };
  indexParents(root);
  const document: SnapshotElement = { tag: '', attrs: {}, children: [root], marks: 0 };
  return new Set(selectAll(selector, document, { adapter: adapterOver(parents), relativeSelector: false }));
}

export function adapterOver(parents: { get(node: SnapshotNode): SnapshotElement | undefined }): Adapter {
  return {
    isTag: (node) => typeof node !== 'string',
    getName: (element) => element.tag.toLowerCase(),
    getAttributeValue: (element, name) => (Object.hasOwn(element.attrs, name) ? element.attrs[name] : undefined),
    hasAttrib: (element, name) => Object.hasOwn(element.attrs, name),
    getChildren: (node) => (typeof node === 'string' ? [] : node.children),
    getParent: (element) => parents.get(element) ?? null,
    getSiblings: (node) => parents.get(node)?.children ?? [node],
    getText: textOf,
    removeSubsets: (nodes) => nodes,
  };
}
