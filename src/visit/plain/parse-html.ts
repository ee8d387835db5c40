import { isUtf8 } from 'node:buffer';
import { MIMEType } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import { LIMITS } from '../../model/limits.ts';
import {
  CHILDLESS,
  LONGEST_ATTRIBUTE,
  OMITTED,
  type Snapshot,
  type SnapshotElement,
  type SnapshotNode,
} from '../../model/snapshot.ts';
import { defaultMarks } from './default-marks.ts';

export function decodeHtml(bytes: Uint8Array, contentType: string | undefined): string {
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: charsetOf(contentType),
    defaultEncoding: isUtf8(bytes) ? 'UTF-8' : 'windows-1252',
  });
  return legacyHookDecode(bytes, encoding);
}

/** Raw HTML as a snapshot, marked as a browser without style sheets would. Past the limit on nodes there is none. */
export function parseHtml(html: string, url: string): Snapshot | undefined {
  if (hasTooManyTags(html)) return undefined;
  const links: Record<string, string>[] = [];
  let base: string | undefined;

  function copy(element: Html.Element, depth: number): SnapshotElement {
    const tag = element.tagName;
    const attrs: Record<string, string> = {};
    for (const { name, value } of element.attrs)
      attrs[name] = name === 'href' ? value : value.slice(0, LONGEST_ATTRIBUTE);
    if (tag === 'base') base ??= attrs.href;
    else if (attrs.href !== undefined && (tag === 'a' || tag === 'area' || tag === 'link')) links.push(attrs);

    const children: SnapshotNode[] = [];
    for (const node of CHILDLESS.has(tag) ? [] : composedChildren(element)) {
      if ('tagName' in node && OMITTED.has(node.tagName)) continue;
      const child = 'tagName' in node && depth < LIMITS.domDepth ? copy(node, depth + 1) : textOf(node);
      const last = children.length - 1;
      if (typeof child === 'string' && typeof children[last] === 'string') children[last] += child;
      else if (child !== '') children.push(child);
    }
    return { tag, attrs, children, marks: defaultMarks(tag, attrs) };
  }

  const root = copy(parse(html).childNodes.find((node) => 'tagName' in node) as Html.Element, 0);
  const baseUrl = resolve(base ?? '', url);
  const resolved = new Map<string, string>();
  for (const attrs of links) {
    const href = attrs.href ?? '';
    attrs.href = resolved.get(href) ?? resolve(href, baseUrl);
    resolved.set(href, attrs.href);
  }
  return { url, root };
}

/** A declarative shadow root stands before the host's own children. Slots are left to the browser. */
function composedChildren(element: Html.Element): Html.ChildNode[] {
  const isShadowRoot = (node: Html.ChildNode): node is Html.Template =>
    node.nodeName === 'template' && (node as Html.Element).attrs.some(({ name }) => name === 'shadowrootmode');
  const shadowRoot = element.childNodes.find(isShadowRoot);
  return shadowRoot ? [...shadowRoot.content.childNodes, ...element.childNodes] : element.childNodes;
}

function textOf(node: Html.ChildNode): string {
  let text = '';
  // No recursion: this is where trees too deep for the stack end up.
  for (const stack = [node]; stack.length > 0; ) {
    const next = stack.pop() as Html.ChildNode;
    if ('value' in next) text += next.value;
    else if ('childNodes' in next && !OMITTED.has(next.nodeName)) stack.push(...next.childNodes.toReversed());
  }
  return text;
}

/** Counted before parsing, so that the refusal takes no memory. Each start tag makes a node. */
function hasTooManyTags(html: string): boolean {
  if (html.length < 3 * LIMITS.domNodes) return false;
  let tags = 0;
  for (const startTag = /<[a-z]/gi; startTag.test(html); ) tags += 1;
  return tags > LIMITS.domNodes;
}

function resolve(href: string, base: string): string {
  try {
    return new URL(href, base).href;
  } catch {
    return href;
  }
}

function charsetOf(contentType: string | undefined): string | undefined {
  try {
    return new MIMEType(contentType ?? '').params.get('charset') ?? undefined;
  } catch {
    return undefined;
  }
}
