import { serialize } from 'parse5';
import { escapeHtml } from '../../extract/article/markup.ts';
import type { ExportedPage } from '../../model/article.ts';
import { fitTable } from './fit-table.ts';
import { attribute, type Element, elementsIn, parseHtml, replaceWithHtml, setAttribute, textOf } from './html-tree.ts';
import { linkTo, nameOf, type Place } from './places.ts';
import { runningHead } from './style.ts';

export interface Heading {
  text: string;
  place: Place;
}

export interface Chapter extends Heading {
  depth: number;
  sections: Heading[];
}

export interface ChapterContext {
  placeOf: (href: string) => Place | undefined;
  /** A `data:` URL, or nothing if the picture cannot be had. */
  picture: (source: string, pageUrl: string) => Promise<string | undefined>;
}

/** One page of the site as a chapter: its HTML, and the sections that its outline lists. */
export async function setChapter(
  page: ExportedPage,
  { text: title, place }: Heading,
  context: ChapterContext,
): Promise<{ html: string; sections: Heading[] }> {
  const root = parseHtml(page.article.html);
  const elements = elementsIn(root);
  const headings = elements.filter((element) => /^h[1-6]$/.test(element.tagName) && lineOf(element) !== '');
  const opening = headings[0] && repeatsTitle(headings[0], title) ? headings.shift() : undefined;
  const sections = outlineOf(headings).map((heading, index) => {
    const anchor = attribute(heading, 'id') || `section ${index}`;
    setAttribute(heading, 'id', anchor);
    return { text: lineOf(heading), place: { ...place, anchor } };
  });
  if (opening) replaceWithHtml(opening, '');

  const names = new Set([nameOf(place)]);
  for (const element of elements) {
    const anchor = element === opening ? '' : (attribute(element, 'id') ?? '');
    const name = anchor === '' ? undefined : nameOf({ ...place, anchor });
    setAttribute(element, 'id', name);
    if (name) names.add(name);
    if (element.tagName === 'a') relink(element, context);
    if (element.tagName === 'table') fitTable(element);
    if (element.tagName === 'details') setAttribute(element, 'open', '');
  }
  await Promise.all(
    elements.filter(({ tagName }) => tagName === 'img').map((image) => embed(image, page.url, context)),
  );

  const id = nameOf(place);
  const outline = sections.map(({ text, place }) => `<li><a href="${linkTo(place)}">${escapeHtml(text)}</a></li>`);
  // Chromium records where an element was printed only if the document links to it.
  const marks = [...names].map((name) => `<a href="#${name}"></a>`).join('');
  const html = `<style>${runningHead(id, title)}</style>
    <article style="page:${id}" lang="${escapeHtml(page.lang)}" dir="${directionOf(page)}">
      <header id="${id}">
        <h1>${escapeHtml(title)}</h1>
        <a class="address" dir="ltr" href="${escapeHtml(page.url)}">${escapeHtml(page.url)}</a>
        ${page.description && `<p class="description">${escapeHtml(page.description)}</p>`}
        ${outline.length > 1 ? `<ul class="outline">${outline.join('')}</ul>` : ''}
      </header>
      <div hidden>${marks}</div>
      ${serialize(root)}
    </article>`;
  return { html, sections };
}

function lineOf(element: Element): string {
  return textOf(element).replace(/\s+/g, ' ').trim();
}

function repeatsTitle(heading: Element, title: string): boolean {
  return lineOf(heading).toLowerCase() === title.toLowerCase();
}

/** The highest level that divides the page. A level with one heading is a title. */
function outlineOf(headings: Element[]): Element[] {
  const levels = ['h1', 'h2', 'h3'].map((tag) => headings.filter(({ tagName }) => tagName === tag));
  return levels.find((level, index) => level.length > (index === 0 ? 1 : 0)) ?? [];
}

function relink(link: Element, { placeOf }: ChapterContext): void {
  const href = attribute(link, 'href') ?? '';
  const place = placeOf(href);
  setAttribute(link, 'href', place ? linkTo(place) : /^(https?|mailto|tel):/i.test(href) ? href : undefined);
}

async function embed(image: Element, pageUrl: string, { picture }: ChapterContext): Promise<void> {
  const data = await picture(attribute(image, 'src') ?? '', pageUrl);
  const alt = attribute(image, 'alt')?.trim();
  if (data) setAttribute(image, 'src', data);
  else replaceWithHtml(image, alt ? `<span class="missing">${escapeHtml(alt)}</span>` : '');
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;

/** By the letters, since `lang` is often missing and a page may well begin with a Latin name. */
function directionOf({ content }: ExportedPage): 'ltr' | 'rtl' {
  const sample = content.slice(0, 5000);
  const count = (letters: RegExp): number => sample.match(letters)?.length ?? 0;
  return count(RIGHT_TO_LEFT) > count(/\p{L}/gu) / 3 ? 'rtl' : 'ltr';
}
