import type { IDomFacade } from 'fontoxpath';
import type { Match } from '../../model/docsearch.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';

// The bundler would lift a static import to the top of the parser threads' script, where every crawl pays for it.
const { default: fontoxpath } = await import('fontoxpath');

/** What the engine asks of a DOM node, with the place in the snapshot that it stands for. */
interface XNode {
  nodeType: number;
  nodeName: string;
  localName: string;
  name: string;
  namespaceURI: null;
  prefix: null;
  /** The value of an attribute or a text node. */
  value: string;
  /** The snapshot element that the node is, or that holds it. */
  element: SnapshotElement;
  parent: XNode | null;
  index: number;
  children: XNode[];
  attributes?: XNode[];
}

const NODE = { element: 1, attribute: 2, text: 3, document: 9 };

const FACADE = {
  getAllAttributes: (node: XNode) =>
    (node.attributes ??= Object.entries(node.element.attrs).map(([name, value]) => ({
      ...createNode(NODE.attribute, name, node.element, node),
      value,
    }))),
  getAttribute: ({ element: { attrs } }: XNode, name: string) => (Object.hasOwn(attrs, name) ? attrs[name] : null),
  getChildNodes: (node: XNode) => node.children,
  getData: (node: XNode) => node.value,
  getFirstChild: (node: XNode) => node.children[0] ?? null,
  getLastChild: (node: XNode) => node.children.at(-1) ?? null,
  getNextSibling: (node: XNode) => node.parent?.children[node.index + 1] ?? null,
  getParentNode: (node: XNode) => node.parent,
  getPreviousSibling: (node: XNode) => node.parent?.children[node.index - 1] ?? null,
} as IDomFacade;

/** Configs are written in XPath 1.0, whose string functions take the first of several nodes. Later versions throw. */
const XPATH_1 = 'urn:render-crawl:xpath-1';
const STRING_FUNCTIONS: [name: string, result: string, run: (...texts: string[]) => string | boolean][] = [
  ['contains', 'xs:boolean', (text, part) => text.includes(part)],
  ['starts-with', 'xs:boolean', (text, part) => text.startsWith(part)],
  ['normalize-space', 'xs:string', (text) => text.replace(/[ \t\r\n]+/g, ' ').trim()],
  ['string', 'xs:string', (text) => text],
];
for (const [localName, result, run] of STRING_FUNCTIONS) {
  fontoxpath.registerCustomXPathFunction(
    { namespaceURI: XPATH_1, localName },
    Array.from({ length: run.length }, () => 'xs:anyAtomicType*'),
    result,
    (_, ...values: (string | number | boolean)[][]) => run(...values.map(([first = '']) => String(first))),
  );
}

function resolveFunction(
  { localName }: { localName: string },
  arity: number,
): { namespaceURI: string; localName: string } {
  const isOwn = STRING_FUNCTIONS.some(([name, , run]) => name === localName && run.length === arity);
  return { namespaceURI: isOwn ? XPATH_1 : 'http://www.w3.org/2005/xpath-functions', localName };
}

const documents = new WeakMap<SnapshotElement, XNode>();

/** The nodes or values that an expression gives, starting from the `html` element. Throws if it is not valid. */
export function selectByXPath(root: SnapshotElement, expression: string): Match[] {
  const html = documents.get(root) ?? mirror(root, createNode(NODE.document, '#document', root, null));
  documents.set(root, html);
  const { evaluateXPath } = fontoxpath;
  const found = evaluateXPath(expression, html, FACADE, null, evaluateXPath.ALL_RESULTS_TYPE, {
    functionNameResolver: resolveFunction,
  }) as (XNode | string | number | boolean)[];

  return found.map((item) => {
    if (typeof item !== 'object') return { element: root, text: String(item) };
    const isText = item.nodeType === NODE.text || item.nodeType === NODE.attribute;
    return { element: item.element, text: isText ? item.value : undefined };
  });
}

function mirror(source: SnapshotElement | string, parent: XNode): XNode {
  const node =
    typeof source === 'string'
      ? { ...createNode(NODE.text, '#text', parent.element, parent), value: source }
      : createNode(NODE.element, source.tag, source, parent);
  node.index = parent.children.push(node) - 1;
  if (typeof source !== 'string') for (const child of source.children) mirror(child, node);
  return node;
}

function createNode(nodeType: number, name: string, element: SnapshotElement, parent: XNode | null): XNode {
  const names = { nodeName: name, localName: name, name, namespaceURI: null, prefix: null };
  return { nodeType, ...names, value: '', element, parent, index: 0, children: [] };
}
