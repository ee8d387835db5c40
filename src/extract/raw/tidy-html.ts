import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { NodeBudget } from './node-budget.ts';

/** An element as the parser made it. */
export interface RawElement {
  tag: string;
  attrs: Record<string, string>;
  children: (RawElement | string)[];
}

const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));
const VOID = setOf('area base br col embed hr img input link meta source track wbr');
const RAW_TEXT = setOf('script style noscript iframe textarea title');
const BLOCKS = setOf(`
  address article aside blockquote dd details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6
  header hgroup hr li main menu nav ol p pre search section summary table ul`);
const PHRASING = setOf(`
  a abbr audio b bdi bdo big br button canvas cite code data del dfn em embed i iframe img input ins kbd label legend link map
  area mark meta noscript picture q s samp script small source span strong style sub sup svg textarea time track tt u var
  video wbr`);
/** Parents that take only certain children, and no text. */
const ONLY = new Map(
  Object.entries({
    '': setOf('html'),
    html: setOf('head body'),
    head: setOf('base link meta noscript script style title'),
    table: setOf('caption colgroup thead tbody tfoot'),
    colgroup: setOf('col'),
    thead: setOf('tr'),
    tbody: setOf('tr'),
    tfoot: setOf('tr'),
    tr: setOf('td th'),
  }),
);
const SVG = setOf('svg g path circle ellipse rect line polyline polygon use defs symbol title text tspan');

const MARKUP =
  /<(?:(\/?)([a-z][a-z\d-]*)((?:[ \t\n]+[^\s"'<>/=]+(?:=(?:"[^"]*"|'[^']*'|[^\s"'<>=`]+))?)*)[ \t\n]*(\/?)>|!--(?!-?>)(?:(?!--).)*-->|!(?:doctype|DOCTYPE) html>)/sy;
const ATTRIBUTE = /([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

/**
 * Parses HTML as generators write it, several times faster than a full parser. Of the standard's error recovery it
 * knows only the implied `tbody` and the ends of `p`, and gives up at anything more. A test holds it against parse5.
 */
export function parseTidyHtml(source: string, maxDepth: number): RawElement | undefined {
  const html = source.replace(/\r\n?/g, '\n');
  if (html.includes('\0')) return undefined;
  const document: RawElement = { tag: '', attrs: {}, children: [] };
  const open = [document];
  const known = new Map<string, Record<string, string>>();
  const budget = new NodeBudget();
  let parent = document;

  function addText(text: string): boolean {
    if (ONLY.has(parent.tag) && !/^[ \t\n]*$/.test(text)) return false;
    if (parent.tag === '' || parent.tag === 'html') return true;
    budget.spend();
    parent.children.push(text.includes('&') ? decodeHTML(text) : text);
    return true;
  }

  function addElement(into: RawElement, tag: string, attrs: Record<string, string> = {}): RawElement {
    budget.spend();
    const element = { tag, attrs, children: [] };
    into.children.push(element);
    return element;
  }

  for (let at = 0; at < html.length; at = MARKUP.lastIndex) {
    const next = html.indexOf('<', at);
    if (next !== at && !addText(html.slice(at, next < 0 ? undefined : next))) return undefined;
    if (next < 0) break;
    MARKUP.lastIndex = next;
    const match = MARKUP.exec(html);
    if (!match) return undefined;
    const { 1: closes, 2: tag, 3: attributes = '', 4: closesItself } = match;
    if (tag === undefined) {
      budget.spend(); // A comment is a node too.
      continue;
    }

    if (closes) {
      if (tag === 'table' && parent.tag === 'tbody') open.pop();
      if (tag === 'p' && mayOpen('p', open)) open.push(addElement(parent, 'p'));
      if (open.pop()?.tag !== tag) return undefined;
    } else {
      if (parent.tag === 'p' && BLOCKS.has(tag)) open.pop();
      if (tag === 'tr' && parent.tag === 'table') open.push(addElement(parent, 'tbody'));
      if (!mayOpen(tag, open) || open.length > maxDepth) return undefined;
      const element = addElement(open.at(-1) ?? document, tag, attributesOf(attributes, known));
      const isInSvg = tag === 'svg' || SVG.has(parent.tag);
      if (RAW_TEXT.has(tag) && !isInSvg) {
        const end = html.indexOf(`</${tag}>`, MARKUP.lastIndex);
        const text = html.slice(MARKUP.lastIndex, end);
        if (end < 0 || text.includes('<!--') || text.toLowerCase().includes(`</${tag}`)) return undefined;
        if (tag === 'title' && text !== '') element.children.push(decodeHTML(text));
        MARKUP.lastIndex = end + `</${tag}>`.length;
      } else if (isInSvg ? !closesItself : !VOID.has(tag)) {
        open.push(element);
        if (tag === 'pre' && html[MARKUP.lastIndex] === '&') return undefined;
        if (tag === 'pre' && html[MARKUP.lastIndex] === '\n') MARKUP.lastIndex += 1;
      }
    }
    parent = open.at(-1) ?? document;
  }

  const [root, ...others] = document.children as RawElement[];
  const parts = root?.children.map((child) => (child as RawElement).tag).join();
  return open.length === 1 && others.length === 0 && parts === 'head,body' ? root : undefined;
}

/** Whether the standard would simply put the element where it stands. */
function mayOpen(tag: string, open: RawElement[]): boolean {
  const parent = open.at(-1)?.tag ?? '';
  if (SVG.has(parent)) return SVG.has(tag) && parent !== 'title';
  const only = ONLY.get(parent);
  if (only) return only.has(tag);
  if (tag === 'a' || tag === 'button') return !open.some((element) => element.tag === tag);
  if (PHRASING.has(tag) || tag.includes('-')) return true;
  if (!BLOCKS.has(tag) || open.some((element) => element.tag === 'p' || (tag === 'form' && element.tag === tag)))
    return false;

  if (/^h\d$/.test(tag)) return !/^h\d$/.test(parent);
  // An item closes the one before, unless a list or some other structure stands between them.
  const items = tag === 'li' ? ['li'] : tag === 'dd' || tag === 'dt' ? ['dd', 'dt'] : undefined;
  const nearest = items && open.findLast((element) => items.includes(element.tag) || /^[uod]l$/.test(element.tag));
  return !nearest || !items.includes(nearest.tag);
}

/** Most elements repeat another's attributes, and then share its object. Links do not: theirs is resolved in place. */
function attributesOf(text: string, known: Map<string, Record<string, string>>): Record<string, string> {
  const shared = known.get(text);
  if (shared) return shared;
  const attrs: Record<string, string> = {};
  ATTRIBUTE.lastIndex = 0;
  for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
    const name = (match[1] ?? '').toLowerCase();
    const value = match[2] ?? match[3] ?? match[4] ?? '';
    if (!Object.hasOwn(attrs, name)) attrs[name] = value.includes('&') ? decodeHTMLAttribute(value) : value;
  }
  if (attrs.href === undefined) known.set(text, attrs);
  return attrs;
}
