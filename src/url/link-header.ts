import { type Alternate, namesTranslation } from '../model/language.ts';
import { parseHttpUrl, requestUrl } from './normalize.ts';

/** A target and its parameters. Commas divide entries, except within the target or within quotes. */
const ENTRY = /<([^<>]*)>((?:"[^"]*"|[^",<\n])*)/g;
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))/g;

function entriesOf(header: string): { entry: string; target: string; hreflang?: string }[] {
  return [...header.matchAll(ENTRY)].flatMap(([entry, target = '', rest = '']) => {
    const parameters = Object.fromEntries(
      Array.from(rest.matchAll(PARAMETER), ([, name = '', quoted, bare]) => [name.toLowerCase(), quoted ?? bare]),
    );
    // With an `anchor`, the entry is about another resource.
    if (parameters.anchor !== undefined) return [];
    if (namesTranslation(parameters)) return [{ entry, target, hreflang: parameters.hreflang }];
    return /(?:^|\s)canonical(?:\s|$)/i.test(parameters.rel ?? '') ? [{ entry, target }] : [];
  });
}

/** A `Link` header with only the entries that name translations or the canonical URL. Empty if it has none. */
export function onlyHeededLinks(header: string): string {
  return entriesOf(header)
    .map(({ entry }) => entry)
    .join(', ');
}

export function canonicalInHeader(header: string | undefined, base: string): string | undefined {
  const canonical = entriesOf(header ?? '').find(({ hreflang }) => hreflang === undefined);
  return canonical && parseHttpUrl(canonical.target, base)?.href;
}

/** The translations that the `Link` header of the page at `base` names. */
export function alternatesInHeader(header: string | undefined, base: string): Alternate[] {
  return entriesOf(header ?? '').flatMap(({ target, hreflang }) => {
    const url = parseHttpUrl(target, base);
    return url && hreflang !== undefined ? [{ url: requestUrl(url), hreflang }] : [];
  });
}
