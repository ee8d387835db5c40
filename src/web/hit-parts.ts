// What the search page and the search box both show of a hit.
import { sectionUrl } from '../model/document.ts';
import type { FoundSection, HitEdition, SearchHit, Span } from '../model/search.ts';
import { type Child, element } from './dom.ts';

/** The last part of a title, as in "Pricing | Acme". */
const TITLE_ENDING = /(?<=\S) [-–—|·•:]+ (?!.* [-–—|·•:]+ ).+$/;

/** An ending that most hits share is the site's name, and does not tell them apart. */
export function shortTitles(hits: SearchHit[]): string[] {
  const endings = hits.map(({ title }) => TITLE_ENDING.exec(title)?.[0]);
  const isShared = (ending: string): boolean =>
    endings.filter((other) => other === ending).length > Math.max(1, hits.length / 2);
  const shared = endings.find((ending) => ending && isShared(ending));
  return hits.map(({ title }) => (shared && title.endsWith(shared) ? title.slice(0, -shared.length) : title));
}

/** A page's first heading mostly repeats its title, and the top of the page is then the better place to land. */
export function sectionsOf({ title, section, otherSections }: SearchHit): {
  main?: FoundSection;
  others: FoundSection[];
} {
  const isNews = ({ heading }: FoundSection): boolean =>
    !['', title, title.replace(TITLE_ENDING, '')].includes(heading);
  return { main: section && isNews(section) ? section : undefined, others: otherSections.filter(isNews) };
}

/** A shared index can hold any address, and following one such as `javascript:` would run it. */
export function webAddress(url: string, base?: string): URL | undefined {
  try {
    const address = new URL(url, base);
    return ['http:', 'https:'].includes(address.protocol) ? address : undefined;
  } catch {
    return undefined;
  }
}

/** Only text if there is no address to go to. */
export function linkTo(address: URL | undefined, anchor: string, className: string, ...children: Child[]): HTMLElement {
  return address
    ? element('a', { class: className, href: sectionUrl(address.href, anchor) }, ...children)
    : element('span', {}, ...children);
}

/** The page's other versions in the hit's language, and its other languages in the hit's version. */
export function otherEditions({ url, editions = [] }: SearchHit): { url: string; label: string; lang?: string }[] {
  const own = editions.find((edition) => edition.url === url);
  const differsIn = (name: keyof HitEdition, same: keyof HitEdition): HitEdition[] =>
    editions.filter((edition) => edition[name] !== own?.[name] && edition[same] === own?.[same]);
  return [
    ...differsIn('version', 'lang').map((edition) => ({ url: edition.url, label: edition.version || '★' })),
    ...differsIn('lang', 'version').map(({ url: address, lang }) => ({
      url: address,
      lang,
      label: languageName(lang, lang),
    })),
  ];
}

export function languageName(tag: string, inLanguage: string): string {
  try {
    return new Intl.DisplayNames(inLanguage, { type: 'language', languageDisplay: 'standard' }).of(tag) ?? tag;
  } catch {
    // A page may declare anything as its language.
    return tag || '?';
  }
}

/** Neighbours share a mark, so that `lru_cache` or a phrase reads as one match. */
export function highlighted(text: string, spans: Span[]): Child[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.filter(([start]) => start < text.length)) {
    const last = joined.at(-1);
    if (last && start - last[1] <= 1) last[1] = end;
    else joined.push([start, end]);
  }
  const pieces = joined.flatMap(([start, end], index) => [
    text.slice(joined[index - 1]?.[1] ?? 0, start),
    element('mark', {}, text.slice(start, end)),
  ]);
  return [...pieces, text.slice(joined.at(-1)?.[1] ?? 0)];
}
