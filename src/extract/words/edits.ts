import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.ts';

/** What is to change in each element. Rules only record that, so each of them sees the tree as it was. */
export type Edits = Map<SnapshotElement, Partial<Pick<SnapshotElement, 'children' | 'marks'>>>;

const MAX_WRAPPERS = 3;

/** An element and those that it only wraps, from the outside in, if the innermost holds nothing but one text. */
export function wrappedText(element: SnapshotElement): { chain: SnapshotElement[]; text: string } | undefined {
  const chain: SnapshotElement[] = [];
  let node: SnapshotNode | undefined = element;
  while (typeof node === 'object' && node.children.length === 1 && chain.length <= MAX_WRAPPERS) {
    chain.push(node);
    node = node.children[0];
  }
  return typeof node === 'string' ? { chain, text: node } : undefined;
}

export function isBlank(node: SnapshotNode): boolean {
  return typeof node === 'string' && node.trim() === '';
}

export function isAriaHidden({ attrs }: SnapshotElement): boolean {
  return attrs['aria-hidden'] === 'true';
}
