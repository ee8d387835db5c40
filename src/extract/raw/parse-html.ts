import { parse } from 'parse5';
import { LIMITS } from '../../model/limits.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { defaultMarks } from './default-marks.ts';
import { createSnapshotAdapter, isShadowRoot, type ParsedElement, TooManyNodesError } from './snapshot-adapter.ts';

/** Raw HTML as a snapshot, marked as a browser without style sheets would. Past the limit on nodes there is none. */
export function parseHtml(html: string, url: string): Snapshot | undefined {
  try {
    return finish(parse(html, { treeAdapter: createSnapshotAdapter() }).children[0] as ParsedElement, url);
  } catch (error) {
    if (error instanceof TooManyNodesError) return undefined;
    throw error;
  }
}

/** Does in place what has to wait for the end, since the parser may still move an element or add to its attributes. */
function finish(root: ParsedElement, url: string): Snapshot {
  const links: Record<string, string>[] = [];
  let base: string | undefined;

  function visit(element: ParsedElement, depth: number): void {
    const { tag, attrs, children } = element;
    element.marks = defaultMarks(tag, attrs);
    if (tag === 'base') base ??= attrs.href;
    else if ((tag === 'a' || tag === 'area' || tag === 'link') && attrs.href !== undefined) links.push(attrs);

    // A declarative shadow root stands before the host's own children. Slots are left to the browser.
    const shadowRoot = children.find(isShadowRoot);
    if (shadowRoot || depth === LIMITS.domDepth) {
      const composed = [...(shadowRoot?.children ?? []), ...children];
      element.children = [];
      for (const node of depth < LIMITS.domDepth ? composed : textsIn(composed))
        if (!isShadowRoot(node)) element.insert(node);
    }
    for (const child of element.children) if (typeof child !== 'string') visit(child, depth + 1);
  }

  visit(root, 0);
  resolveAll(links, resolve(base ?? '', url));
  return { url, root };
}

/** No recursion: this is where trees too deep for the stack end up. */
function* textsIn(nodes: ParsedElement['children']): Generator<string> {
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') yield node;
    // Not `push(...children)`: a call cannot take that many arguments.
    else for (const child of node.children.toReversed()) stack.push(child);
  }
}

/** Parsing a URL is slow, and an index links to thousands of places in a few pages. */
function resolveAll(links: Record<string, string>[], base: string): void {
  const pages = new Map<string, string>();
  for (const attrs of links) {
    const href = attrs.href ?? '';
    const anchorAt = href.search(/(?<!\s)#[\w.-]*$/);
    const page = anchorAt < 0 ? href : href.slice(0, anchorAt + 1);
    const address = pages.get(page) ?? resolve(page, base);
    pages.set(page, address);
    attrs.href = anchorAt < 0 ? address : address + href.slice(anchorAt + 1);
  }
}

function resolve(href: string, base: string): string {
  try {
    return new URL(href, base).href;
  } catch {
    return href;
  }
}
