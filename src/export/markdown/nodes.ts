import { DomUtils, parseDocument } from 'htmlparser2';

export type Node = ReturnType<typeof parseDocument>['children'][number];
export type Element = Extract<Node, { attribs: unknown }>;

export function parseArticle(html: string): Node[] {
  return parseDocument(html).children;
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
