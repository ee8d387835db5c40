import { LIMITS } from '../../model/limits.ts';
import {
  CHILDLESS,
  longestValue,
  OMITTED,
  type Snapshot,
  type SnapshotElement,
  type SnapshotNode,
} from '../../model/snapshot.ts';
import { parseAnyHtml } from './any-html.ts';
import { defaultMarks } from './default-marks.ts';
import { TooManyNodesError } from './node-budget.ts';
import { parseTidyHtml, type RawElement } from './tidy-html.ts';

/** Raw HTML as a snapshot, marked as a browser without style sheets would. Past the limit on nodes there is none. */
export function parseHtml(html: string, url: string): Snapshot | undefined {
  try {
    return toSnapshot(parseTidyHtml(html, LIMITS.domDepth) ?? parseAnyHtml(html, LIMITS.domDepth), url);
  } catch (error) {
    if (error instanceof TooManyNodesError) return undefined;
    throw error;
  }
}

export function toSnapshot(html: RawElement, url: string): Snapshot {
  const links: Record<string, string>[] = [];
  let base: string | undefined;

  function convert({ tag, attrs, children: nodes }: RawElement): SnapshotElement {
    for (const name in attrs) {
      const value = attrs[name] ?? '';
      if (value.length > longestValue(name) && name !== 'href') attrs[name] = value.slice(0, longestValue(name));
    }
    if (tag === 'base') base ??= attrs.href;
    else if (attrs.href !== undefined && (tag === 'a' || tag === 'area' || tag === 'link')) links.push(attrs);

    const children: SnapshotNode[] = [];
    for (const node of CHILDLESS.has(tag) ? [] : nodes) {
      const last = children.length - 1;
      if (typeof node !== 'string') {
        if (!OMITTED.has(node.tag)) children.push(convert(node));
      } else if (last >= 0 && typeof children[last] === 'string') children[last] += node;
      else if (node !== '') children.push(node);
    }
    return { tag, attrs, children, marks: defaultMarks(tag, attrs) };
  }

  const root = convert(html);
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
  try {
    return new URL(href, base).href;
  } catch {
    return href;
  }
}
