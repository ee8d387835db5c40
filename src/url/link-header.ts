import { type Alternate, namesTranslation } from '../model/language.ts';
import { parseHttpUrl, requestUrl } from './normalize.ts';

/** A target and its parameters. Commas divide entries, except within the target or within quotes. */
const ENTRY = /<([^<>]*)>((?:"[^"]*"|[^",<\n])*)/g;
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))/g;

function translationsIn(header: string): { entry: string; target: string; hreflang: string }[] {
  return [...header.matchAll(ENTRY)].flatMap(([entry, target = '', rest = '']) => {
    const parameters = Object.fromEntries(
      Array.from(rest.matchAll(PARAMETER), ([, name = '', quoted, bare]) => [name.toLowerCase(), quoted ?? bare]),
    );
    // With an `anchor`, the entry is about another resource.
    const isTranslation = namesTranslation(parameters) && parameters.anchor === undefined;
    return isTranslation ? [{ entry, target, hreflang: parameters.hreflang ?? '' }] : [];
  });
}

/** A `Link` header with only the entries that name translations. Empty if it has none. */
export function onlyTranslations(header: string): string {
  return translationsIn(header)
    .map(({ entry }) => entry)
    .join(', ');
}

/** The translations that the `Link` header of the page at `base` names. */
export function alternatesInHeader(header: string | undefined, base: string): Alternate[] {
  return translationsIn(header ?? '').flatMap(({ target, hreflang }) => {
    const url = parseHttpUrl(target, base);
    return url ? [{ url: requestUrl(url), hreflang }] : [];
  });
}
