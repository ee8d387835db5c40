import { type Element, elementsIn, isElement, type Node, type Parent, textOf } from './article-tree.ts';

const SEPARATOR = /\s+[|·•—–»/-]\s+|:+\s+/;
const NUMBER = /^\s*\d[\d.]*\s+/;
/** More text than this before a heading is no date or byline, but a section of its own. */
const MAX_LEAD = 200;

/** In document order, without those that hold only a picture. */
export function headingsIn(root: Parent): Element[] {
  return elementsIn(root).filter((element) => isHeading(element) && textOf(element).trim() !== '');
}

/**
 * The heading, of any level, that says what the title says. It is one of those that open the article, or its only `h1`.
 * Where one heading has the page's name and another the site's, it is the one that the title names first.
 */
export function headingOfTitle(root: Parent, title: string): Element | undefined {
  const headings = headingsIn(root);
  const lines = linesOf(root);
  const opening = headings[0] ? lines.slice(lines.indexOf(headings[0])) : [];
  const end = opening.findIndex((line) => !isHeading(line) && unlinkedLength(line) > 0);
  const candidates = [...opening.slice(0, end < 0 ? undefined : end).filter(isHeading), ...onlyH1(headings)];
  const parts = partsOf(title);
  return candidates
    .map((heading) => ({ heading, at: parts.indexOf(partsOf(textOf(heading))) }))
    .filter(({ heading, at }) => at >= 0 && textOf(heading).trim() !== '')
    .sort((a, b) => a.at - b.at)[0]?.heading;
}

/** The article's only `h1`, if it stands at the top. */
export function topHeading(root: Parent): Element | undefined {
  const headings = headingsIn(root);
  const [heading] = onlyH1(headings);
  if (!heading || heading !== headings[0]) return undefined;
  const lines = linesOf(root);
  const lead = lines.slice(0, lines.indexOf(heading)).reduce((sum, line) => sum + unlinkedLength(line), 0);
  return lead <= MAX_LEAD ? heading : undefined;
}

/** Gives the other headings levels from 2 down, beneath the page's first heading. That may be none of the article's. */
export function nestBeneath(root: Parent, first: Element | undefined): void {
  const others = elementsIn(root).filter((element) => isHeading(element) && element !== first);
  const top = others.reduce((highest, heading) => Math.min(highest, levelOf(heading)), 6);
  let shift = first && levelOf(first) < top ? 1 - levelOf(first) : 0;
  for (const heading of others) {
    if (heading.name === 'h1') shift = 1;
    heading.name = `h${Math.min(6, levelOf(heading) + shift)}`;
  }
}

/** The parts of a title, each between bars, without what often differs from a heading: case, signs and a number. */
function partsOf(text: string): string {
  const parts = text.split(SEPARATOR).map((part) => part.replace(NUMBER, '').replace(/[\p{P}\s`|]/gu, ''));
  return `|${parts.join('|').toLowerCase()}|`;
}

function onlyH1(headings: Element[]): Element[] {
  const tops = headings.filter(({ name }) => name === 'h1');
  return tops.length === 1 ? tops : [];
}

function linesOf(root: Parent): Element[] {
  return elementsIn(root).filter(({ name }) => /^(?:h[1-6]|p|dt|summary|pre)$/.test(name));
}

/** Breadcrumbs and tables of contents have none. */
function unlinkedLength(node: Node): number {
  if (!isElement(node)) return textOf(node).replace(/\P{L}/gu, '').length;
  return node.name === 'a' ? 0 : node.children.reduce((sum, child) => sum + unlinkedLength(child), 0);
}

function isHeading({ name }: Element): boolean {
  return /^h[1-6]$/.test(name);
}

function levelOf({ name }: Element): number {
  return Number(name[1]);
}
