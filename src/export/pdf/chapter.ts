import { escapeHtml } from '../../extract/article/markup.ts';
import type { ExportedPage } from '../../model/article.ts';
import { type Element, elementsIn, htmlOf, parseArticle, replaceWithHtml, textOf } from '../article-tree.ts';
import { headingOfTitle, headingsIn, nestBeneath } from '../first-heading.ts';
import { fitTable } from './fit-table.ts';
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
  const root = parseArticle(page.article.html);
  const elements = elementsIn(root);
  const opening = headingOfTitle(root, title);
  const headings = headingsIn(root).filter((heading) => heading !== opening);
  const sections = outlineOf(headings).map((heading, index) => {
    const anchor = heading.attribs.id || `section ${index}`;
    heading.attribs.id = anchor;
    return { text: lineOf(heading), place: { ...place, anchor } };
  });
  nestBeneath(root, opening);
  if (opening) replaceWithHtml(opening, '');

  const names = new Set([nameOf(place)]);
  for (const element of elements) {
    const anchor = element === opening ? '' : (element.attribs.id ?? '');
    const name = anchor === '' ? undefined : nameOf({ ...place, anchor });
    if (name) {
      element.attribs.id = name;
      names.add(name);
    } else delete element.attribs.id;
    if (element.name === 'a') relink(element, context);
    if (element.name === 'table') fitTable(element);
    if (element.name === 'details') element.attribs.open = '';
  }
  await Promise.all(elements.filter(({ name }) => name === 'img').map((image) => embed(image, page.url, context)));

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
      ${htmlOf(root)}
    </article>`;
  return { html, sections };
}

function lineOf(element: Element): string {
  return textOf(element).replace(/\s+/g, ' ').trim();
}

/** The highest level that divides the page. A level with one heading is a title. */
function outlineOf(headings: Element[]): Element[] {
  const levels = ['h1', 'h2', 'h3'].map((tag) => headings.filter(({ name }) => name === tag));
  return levels.find((level, index) => level.length > (index === 0 ? 1 : 0)) ?? [];
}

function relink(link: Element, { placeOf }: ChapterContext): void {
  const href = link.attribs.href ?? '';
  const place = placeOf(href);
  if (place) link.attribs.href = linkTo(place);
  else if (!/^(https?|mailto|tel):/i.test(href)) delete link.attribs.href;
}

async function embed(image: Element, pageUrl: string, { picture }: ChapterContext): Promise<void> {
  const data = await picture(image.attribs.src ?? '', pageUrl);
  const alt = image.attribs.alt?.trim();
  if (data) image.attribs.src = data;
  else replaceWithHtml(image, alt ? `<span class="missing">${escapeHtml(alt)}</span>` : '');
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;

/** The direction is told by the letters, since `lang` is often missing and a page may well begin with a Latin name. */
function directionOf({ content }: ExportedPage): 'ltr' | 'rtl' {
  const sample = content.slice(0, 5000);
  const count = (letters: RegExp): number => sample.match(letters)?.length ?? 0;
  return count(RIGHT_TO_LEFT) > count(/\p{L}/gu) / 3 ? 'rtl' : 'ltr';
}
