import { parse, type TreeAdapter } from 'parse5';
import { LIMITS } from '../../model/limits.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { uncloak } from './cloak.ts';
import { defaultMarks } from './default-marks.ts';
import { Noscripts } from './noscripts.ts';
import {
  createSnapshotAdapter,
  isShadowRoot,
  type ParsedElement,
  type SnapshotTree,
  TooManyNodesError,
  textsIn,
} from './snapshot-adapter.ts';
import { StreamedContent } from './streamed-content.ts';

/**
 * Raw HTML as a snapshot, marked as a browser without style sheets would before it runs the page's scripts. Past the
 * limit on nodes there is none.
 */
export function parseHtml(html: string, url: string): Snapshot | undefined {
  return withinLimit(() => finish(rootOf(html, createSnapshotAdapter()), url));
}

/** `parseHtml`, after `inspect` has seen the tree as the page's scripts find it: with their own tags, and links as written. */
export function parseHtmlAndInspect(
  html: string,
  url: string,
  inspect: (root: ParsedElement) => void,
): Snapshot | undefined {
  return withinLimit(() => {
    const kept: ParsedElement[] = [];
    const adapter = createSnapshotAdapter((node) => {
      if (node.tag !== 'script' && node.tag !== 'template') return;
      node.keep();
      kept.push(node);
    });
    const root = rootOf(html, adapter);
    inspect(root);
    const omitted = new Set<ParsedElement | string>(kept);
    for (const parent of new Set(kept.flatMap((node) => node.parent ?? []))) {
      for (const child of parent.children.splice(0)) if (!omitted.has(child)) parent.insert(child);
    }
    return finish(root, url);
  });
}

/** `parseHtml` for a page whose scripts will never run: `noscript` counts, and what scripts would reveal is shown. */
export function parseHtmlWithoutScripts(html: string, url: string): Snapshot | undefined {
  if (!/<noscript|<template id=|visibility/i.test(html)) return parseHtml(html, url);
  return withinLimit(() => {
    const stream = new StreamedContent();
    const noscripts = new Noscripts((markup) => rootOf(markup, adapter));
    const adapter = createSnapshotAdapter((node) => {
      stream.record(node);
      noscripts.record(node);
    });
    const snapshot = finish(rootOf(html, adapter), url, (element) => {
      stream.place(element);
      noscripts.open(element);
    });
    uncloak(snapshot.root);
    noscripts.dropIfShell(snapshot.root);
    return snapshot;
  });
}

function withinLimit(build: () => Snapshot): Snapshot | undefined {
  try {
    return build();
  } catch (error) {
    if (error instanceof TooManyNodesError) return undefined;
    throw error;
  }
}

function rootOf(html: string, treeAdapter: TreeAdapter<SnapshotTree>): ParsedElement {
  return parse(html, { treeAdapter }).children.find(
    (node) => typeof node !== 'string' && node.tag === 'html',
  ) as ParsedElement;
}

/**
 * Does in place what has to wait for the end, since the parser may still move an element or add to its attributes.
 * `prepare` may replace the children of each element, parents first.
 */
function finish(root: ParsedElement, url: string, prepare?: (element: ParsedElement) => void): Snapshot {
  const links: Record<string, string>[] = [];
  let base: string | undefined;

  function visit(element: ParsedElement, depth: number): void {
    prepare?.(element);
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
  return URL.parse(href, base)?.href ?? href;
}
