import { decodeHTMLAttribute } from 'entities';

/** How one page's file refers to other things. */
export interface References {
  /** A path from this file for a page of the export, and otherwise the address itself. */
  link(href: string): string;
  /** A path from this file for a picture that was saved, and otherwise the address itself. */
  picture(source: string): string;
  /** Whether some page of the export links to this id in this one, or it is the anchor of a defined term. */
  isLinked(id: string): boolean;
}

/** For a page that stands alone. */
export const ABSOLUTE: References = { link: (href) => href, picture: (source) => source, isLinked: () => false };

/** An article's attributes are always in double quotes, and its text has none. `a id` is the id of a marker. */
export function attributeValues(html: string, name: 'href' | 'src' | 'id' | 'a id'): Set<string> {
  const values = html.matchAll(new RegExp(`[ <]${name}="([^"]*)"`, 'g'));
  return new Set(Array.from(values, ([, value = '']) => decodeHTMLAttribute(value)));
}
