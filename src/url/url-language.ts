import { type Alternate, languageTag, primaryLanguage } from '../model/language.ts';
import { urlKey } from './normalize.ts';

/** Codes that are seldom anything else in an address, as `it`, `id`, `no`, `hr`, `cs` and `uk` often are. */
const UNAMBIGUOUS = new Set('bg da de el en es fi fr he hu ja ko nb nl pt ro ru sv th tr vi zh'.split(' '));
const PARAMETER = /^(hl|lang|language|lng|locale)$/i;
const SHAPE = /^[a-z]{2}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?$/i;

/** A part of an address that is spelled like a language. */
export interface UrlLanguage {
  tag: string;
  /** It may well mean something else, so it takes other evidence too. */
  isAmbiguous: boolean;
}

let names: Intl.DisplayNames | undefined;

/** Looks in the query, the file's extensions, the folders and the subdomain, in this order. */
export function languagesInUrl(address: string): UrlLanguage[] {
  const url = URL.parse(address);
  if (!url) return [];
  const segments = `${url.pathname}/${url.hash.replace(/^#!?|\?.*/gs, '')}`.split('/').filter(Boolean);
  // In `index.de.html`, but not in `build.pl`.
  const [, ...extensions] = segments.at(-1)?.split('.') ?? [];
  const labels = url.hostname.split('.');
  const parts = [
    ...(extensions.some((extension) => /^x?html?$/i.test(extension)) ? extensions : []),
    ...segments,
    ...(labels.length > 2 ? labels.slice(0, 1) : []),
  ];
  const asked = [...url.searchParams].flatMap(([name, value]) => (PARAMETER.test(name) ? (tagOf(value) ?? []) : []));
  return [
    ...asked.map((tag) => ({ tag, isAmbiguous: false })),
    ...parts.flatMap((part) => tagOf(part) ?? []).map((tag) => ({ tag, isAmbiguous: isAmbiguous(tag) })),
  ];
}

function tagOf(part: string): string | undefined {
  const tag = SHAPE.test(part) ? languageTag(part) : undefined;
  if (tag === undefined) return undefined;
  names ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  return names.of(tag) === undefined ? undefined : tag;
}

/** `it-IT` is Italian, as Italy is where that is spoken. `to-do` is not the Tongan of the Dominican Republic. */
function isAmbiguous(tag: string): boolean {
  const { language, region } = new Intl.Locale(tag);
  return !UNAMBIGUOUS.has(language) && (!region || region !== new Intl.Locale(language).maximize().region);
}

/** The language under which a page lists itself among its translations. Several regions of one language give that language. */
export function ownLanguage(alternates: Alternate[], url: string): string | undefined {
  if (alternates.length === 0) return undefined;
  const key = urlKey(url);
  const own = alternates.filter((alternate) => urlKey(alternate.url) === key);
  const tags = new Set(own.flatMap(({ hreflang }) => languageTag(hreflang) ?? []));
  const languages = tags.size > 1 ? new Set([...tags].map(primaryLanguage)) : tags;
  return languages.size === 1 ? [...languages][0] : undefined;
}
