import { type DefaultTreeAdapterTypes, parseFragment } from 'parse5';

export type Element = DefaultTreeAdapterTypes.Element;
export type Parent = DefaultTreeAdapterTypes.ParentNode;
type Node = DefaultTreeAdapterTypes.Node;

export function parseHtml(html: string): DefaultTreeAdapterTypes.DocumentFragment {
  return parseFragment(html);
}

export function childrenOf(parent: Parent): Element[] {
  return parent.childNodes.filter((node) => 'tagName' in node);
}

/** In document order. The list is complete before it is returned, so the caller may change the tree. */
export function elementsIn(parent: Parent, found: Element[] = []): Element[] {
  for (const child of childrenOf(parent)) {
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

export function textOf(node: Node): string {
  if ('value' in node) return node.value;
  return 'childNodes' in node ? node.childNodes.map(textOf).join('') : '';
}

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((candidate) => candidate.name === name)?.value;
}

/** `undefined` removes it. */
export function setAttribute(element: Element, name: string, value: string | undefined): void {
  element.attrs = element.attrs.filter((other) => other.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}

export function replaceWithHtml(element: Element, html: string): void {
  const { parentNode } = element;
  if (!parentNode) return;
  const nodes = parseHtml(html).childNodes;
  for (const node of nodes) node.parentNode = parentNode;
  parentNode.childNodes.splice(parentNode.childNodes.indexOf(element), 1, ...nodes);
}
