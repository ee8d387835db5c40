import { DomUtils, parseDocument } from 'htmlparser2';

export type Node = ReturnType<typeof parseDocument>['children'][number];
export type Element = Extract<Node, { attribs: unknown }>;

export type Parent = ReturnType<typeof parseDocument> | Element;

export function parseArticle(html: string): Parent {
  return parseDocument(html);
}

export function isElement(node: Node): node is Element {
  return 'attribs' in node;
}

export function textOf(node: Node): string {
  return DomUtils.textContent(node);
}

/** Whether an element below this one has a name that matches. */
export function holds({ children }: Element, name: RegExp): boolean {
  return children.some((child) => isElement(child) && (name.test(child.name) || holds(child, name)));
}

export function childrenOf({ children }: Parent): Element[] {
  return children.filter(isElement);
}

/** Of a table, whether or not they stand in a `tbody`. */
export function rowsOf(element: Element): Element[] {
  return childrenOf(element).flatMap((child) => (child.name === 'tr' ? child : rowsOf(child)));
}

/** In document order. The list is complete before it is returned, so the caller may change the tree. */
export function elementsIn({ children }: Parent): Element[] {
  return DomUtils.findAll(() => true, children);
}

/** `html` is one element, or empty. */
export function replaceWithHtml(element: Element, html: string): void {
  const [node] = parseArticle(html).children;
  if (node) DomUtils.replaceElement(element, node);
  else DomUtils.removeElement(element);
}

/** Makes the element the first of the article. Those that held nothing else go. */
export function moveToTop(element: Element, root: Parent): void {
  let gone: Element = element;
  while (gone.parent && isElement(gone.parent) && gone.parent.children.length === 1) gone = gone.parent;
  DomUtils.removeElement(gone);
  DomUtils.prependChild(root, element);
}

export function htmlOf(root: Parent): string {
  return DomUtils.getInnerHTML(root, { encodeEntities: 'utf8' });
}
