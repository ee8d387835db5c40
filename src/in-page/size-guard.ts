import { LIMITS } from '../model/limits.ts';
import { documentElement, getComputedStyle, listen, nodeType, realNow, requestFrame, uncurry } from './natives.ts';

/** A document with more nodes or characters than this is not laid out until it has been parsed to its end. */
const MAX_EAGER_LAYOUT = { nodes: 50_000, characters: 1_000_000 };
/** No script makes more than a fraction of the node limit in this time. */
const MIN_COUNT_INTERVAL_MS = 50;
/** The next count waits this many times as long as the last one took, so a large page is slowed little. */
const COUNT_INTERVAL_FACTOR = 5;

const textContent = uncurry<Node, [], string>(Node.prototype, 'textContent');
const evaluate = uncurry<XPathExpression, [Node, number], XPathResult>(XPathExpression.prototype, 'evaluate');
const COUNT_FROM_CHILD = new XPathEvaluator().createExpression('count(../descendant::node())');
const { NUMBER_TYPE } = XPathResult;
const DOCUMENT = 9;

type Root = Document | ShadowRoot;

/**
 * Keeps a page that is past a size limit from being laid out. Layout takes many times the memory of the DOM, and blocks
 * the renderer, which then cannot even tell the host how many bytes have arrived.
 */
export class SizeGuard {
  hasTooManyNodes = false;
  onTooManyNodes: (() => void) | undefined;
  #nextCountAt = realNow() + MIN_COUNT_INTERVAL_MS;
  readonly #roots: () => Root[];
  /** The document that each window had when it was last looked at. */
  readonly #documents = new Map<typeof window, Document>();
  /** What is still to be done for each document once it has been parsed. */
  readonly #afterParsing = new WeakMap<Document, () => void>();

  /** `roots` are counted together with the documents of the watched windows. */
  constructor(roots: () => Root[]) {
    this.#roots = roots;
  }

  watch(view: typeof window): void {
    if (this.#documents.get(view) === view.document) return;
    this.#documents.set(view, view.document);
    if (view.document.readyState === 'loading') this.#watchParsing(view);
  }

  /** A frame's first document takes over the window of the empty one before it, and our code does not run again. */
  rewatch(): void {
    for (const view of this.#documents.keys()) {
      try {
        this.watch(view);
      } catch {
        this.#documents.delete(view); // It has gone to another origin.
      }
    }
  }

  /** For a document that runs no scripts, and so cannot tell by an event that it has been parsed. */
  noteParsed(document: Document): void {
    this.#afterParsing.get(document)?.();
  }

  /** Looks at a document before every frame, and so before every layout, until it has been parsed. */
  #watchParsing(view: typeof window): void {
    const { document } = view;
    // A sandboxed document may run no callback at all, so it is not given the chance to grow.
    let resumeLayout = view.origin === 'null' ? suspendLayout(view) : undefined;

    const afterParsing = (): void => {
      if (resumeLayout) this.#nextCountAt = 0;
      this.check();
      resumeLayout?.();
      resumeLayout = undefined;
    };
    const beforeFrame = (): void => {
      if (document.defaultView === null) return;
      if (document.readyState !== 'loading') return afterParsing();
      if (!resumeLayout && isLarge(document)) resumeLayout = suspendLayout(view);
      this.check();
      requestFrame(beforeFrame);
    };
    requestFrame(beforeFrame);
    listen(document, 'readystatechange', afterParsing, { once: true });
    this.#afterParsing.set(document, afterParsing);
  }

  /** Stops the page if it has too many nodes. Call it between a change and the next layout, as often as you like. */
  check(): void {
    const startedAt = realNow();
    if (this.hasTooManyNodes || startedAt < this.#nextCountAt) return;
    for (const view of this.#documents.keys()) if (view.closed) this.#documents.delete(view);
    const roots = new Set([...this.#roots(), ...this.#documents.values()]);
    const nodes = [...roots].reduce((sum, root) => sum + countNodes(root), 0);
    this.#nextCountAt = startedAt + Math.max(MIN_COUNT_INTERVAL_MS, COUNT_INTERVAL_FACTOR * (realNow() - startedAt));
    if (nodes <= LIMITS.domNodes) return;

    this.hasTooManyNodes = true;
    this.onTooManyNodes?.();
    styleRoot(window, 'display: none');
    window.stop();
  }
}

function isLarge(document: Document): boolean {
  const root = documentElement(document);
  if (!root) return false;
  return textContent(root).length > MAX_EAGER_LAYOUT.characters || countNodes(document) > MAX_EAGER_LAYOUT.nodes;
}

/** XPath counts without making a JavaScript object for each node. It cannot start at a shadow root, but can climb to one. */
function countNodes(root: Root): number {
  const child = nodeType(root) === DOCUMENT ? documentElement(root as Document) : root.firstElementChild;
  return child ? evaluate(COUNT_FROM_CHILD, child, NUMBER_TYPE).numberValue : 0;
}

/** Not `display: none`: a script that measures an element must still get its size. Returns what undoes it. */
function suspendLayout(view: typeof window): () => void {
  // The boxes that exist are dropped first, or text that has one would be shaped again each time that it grows.
  const show = styleRoot(view, 'display: none');
  const root = documentElement(view.document);
  if (root) getComputedStyle(root).getPropertyValue('display');
  show();
  return styleRoot(view, 'content-visibility: hidden');
}

/** An adopted style sheet changes no node, and no Content-Security-Policy forbids it. Returns what undoes it. */
function styleRoot({ document, CSSStyleSheet }: typeof window, declaration: string): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:root { ${declaration} !important }`);
  document.adoptedStyleSheets.push(sheet);
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
