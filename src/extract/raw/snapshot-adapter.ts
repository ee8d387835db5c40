import { html, type Token, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import { LIMITS } from '../../model/limits.ts';
import { CHILDLESS, longestValue, OMITTED, type SnapshotElement } from '../../model/snapshot.ts';

export class TooManyNodesError extends Error {}

/** The tag of a comment, whose text is the attribute `data`. */
export const COMMENT = '#comment';

/** What only parse5 needs is private, so that the element compares, clones and serializes as plain data. */
export class ParsedElement implements SnapshotElement {
  tag: string;
  attrs: Record<string, string> = {};
  children: (ParsedElement | string)[] = [];
  marks = 0;
  readonly #namespace: html.NS;
  #parent: ParsedElement | null = null;
  #isKept = false;

  constructor(tag: string, namespace = html.NS.HTML) {
    this.tag = tag;
    this.#namespace = namespace;
  }

  get namespace(): html.NS {
    return this.#namespace;
  }

  get parent(): ParsedElement | null {
    return this.#parent;
  }

  /** Lets it into the tree although a snapshot omits it. The caller has to deal with it later. */
  keep(): void {
    this.#isKept = true;
  }

  /** Keeps out what a snapshot omits, except a declarative shadow root. Adjacent texts are joined. */
  insert(node: ParsedElement | string, before?: ParsedElement): void {
    if (typeof node !== 'string') {
      node.#parent = this;
      if ((node.tag === COMMENT || OMITTED.has(node.tag)) && !node.#isKept && !isShadowRoot(node)) return;
    }
    if (CHILDLESS.has(this.tag)) return;
    const { children } = this;
    const at = before ? children.lastIndexOf(before) : children.length;
    const previous = at > 0 ? children[at - 1] : undefined;
    if (typeof node === 'string' && typeof previous === 'string') children[at - 1] = previous + node;
    else if (before) children.splice(at, 0, node);
    // Most elements have one child, and a first `push` reserves room for 17.
    else if (at === 0) this.children = [node];
    else children.push(node);
  }
}

export function isShadowRoot(node: ParsedElement | string): node is ParsedElement & { tag: 'template' } {
  return typeof node !== 'string' && node.tag === 'template' && node.attrs.shadowrootmode !== undefined;
}

/** The texts below these nodes. No recursion, since a tree may still be too deep for the stack. */
export function* textsIn(nodes: ParsedElement['children']): Generator<string> {
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') yield node;
    // Not `push(...children)`: a call cannot take that many arguments.
    else if (node.tag !== 'noscript') for (const child of node.children.toReversed()) stack.push(child);
  }
}

/** Texts are strings, which do not know their parent. parse5 gets this handle when it moves one. */
interface TextHandle {
  text: string;
  parent: ParsedElement;
}

type E = ParsedElement;
export type SnapshotTree = TreeAdapterTypeMap<E | TextHandle, E, E | TextHandle, E, E, E, E, TextHandle, E, E>;

/**
 * Has parse5 build snapshot elements directly. It throws at the limit on nodes, before the whole tree is built.
 * `onCreate` sees each element and comment before it is inserted.
 */
export function createSnapshotAdapter(onCreate?: (node: ParsedElement) => void): TreeAdapter<SnapshotTree> {
  let mode = html.DOCUMENT_MODE.NO_QUIRKS;
  let nodes = 0;
  /** The parent of the last node, if that is a text. More text there makes no new node. */
  let textParent: ParsedElement | undefined;

  function countNode(): void {
    textParent = undefined;
    if (++nodes > LIMITS.domNodes) throw new TooManyNodesError();
  }

  function insertText(parent: ParsedElement, text: string, before?: ParsedElement): void {
    if (parent !== textParent) countNode();
    textParent = parent;
    parent.insert(text, before);
  }

  const adapter = {
    createDocument: () => new ParsedElement(''),
    createDocumentFragment: () => new ParsedElement(''),
    createCommentNode(data) {
      countNode();
      const comment = new ParsedElement(COMMENT);
      comment.attrs.data = data;
      onCreate?.(comment);
      return comment;
    },
    createElement(tag, namespace, attrs) {
      countNode();
      const element = new ParsedElement(tag, namespace);
      adoptAttributes(element, attrs);
      onCreate?.(element);
      return element;
    },
    adoptAttributes,
    appendChild: (parent, node) => parent.insert('text' in node ? node.text : node),
    insertBefore: (parent, node, next) => parent.insert(node as ParsedElement, next as ParsedElement),
    insertText,
    insertTextBefore: (parent, text, next) => insertText(parent, text, next as ParsedElement),
    detachNode(node) {
      const siblings = node.parent?.children ?? [];
      const at = siblings.lastIndexOf('text' in node ? node.text : node);
      if (at >= 0) siblings.splice(at, 1);
    },
    getChildNodes: (parent) =>
      parent.children.map((node) => (typeof node === 'string' ? { text: node, parent } : node)),
    getParentNode: (node) => node.parent,
    getTagName: (element) => element.tag,
    getNamespaceURI: (element) => element.namespace,
    getAttrList: ({ attrs }) => Object.entries(attrs).map(([name, value]) => ({ name, value })),
    getTemplateContent: (template) => template,
    setTemplateContent() {},
    setDocumentType() {},
    getNodeSourceCodeLocation: () => undefined,
    getDocumentMode: () => mode,
    setDocumentMode(_, documentMode) {
      mode = documentMode;
    },
  } satisfies Partial<TreeAdapter<SnapshotTree>>;
  // The other methods serve fragments, source locations and the serializer.
  return adapter as unknown as TreeAdapter<SnapshotTree>;
}

function adoptAttributes({ attrs }: ParsedElement, added: Token.Attribute[]): void {
  for (const { name, value } of added)
    if (!Object.hasOwn(attrs, name)) attrs[name] = name === 'href' ? value : value.slice(0, longestValue(name));
}
