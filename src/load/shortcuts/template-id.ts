import { parseHttpUrl } from '../../url/normalize.ts';
import { hashOf } from '../../visit/validator.ts';

const OPENING_TAG = /<(script|style|link|base)\b((?:"[^"]*"|'[^']*'|[^"'>]){0,20000})>/gi;

export interface TemplateParts {
  /** The same for pages with the same scripts and styles. */
  id: string;
  inlineScripts: string[];
  inlineStyles: string[];
}

/**
 * Finds a page's scripts and styles without parsing it, since this runs on the main thread for every page.
 * A false find, as in a comment, only makes two templates of one.
 */
export function templatePartsOf(html: string, url: string): TemplateParts {
  const inline: Record<'script' | 'style', string[]> = { script: [], style: [] };
  const parts: string[] = [];
  const opening = new RegExp(OPENING_TAG);
  for (let match = opening.exec(html); match; match = opening.exec(html)) {
    const [, name = '', attributes = ''] = match;
    const tag = name.toLowerCase();
    const address = attributeOf(attributes, 'src') ?? attributeOf(attributes, 'href');
    const isCode = tag === 'script' || tag === 'style';
    if (tag === 'link' && !/stylesheet/i.test(attributes)) continue;
    parts.push(
      `${tag} ${attributeOf(attributes, 'media') ?? ''} ${address === undefined ? '' : (parseHttpUrl(address, url)?.href ?? address)}`,
    );
    if (!isCode) continue;

    const closing = new RegExp(`</${tag}`, 'gi');
    closing.lastIndex = opening.lastIndex;
    const end = closing.exec(html)?.index ?? html.length;
    const text = html.slice(opening.lastIndex, end);
    opening.lastIndex = end;
    // Structured data differs on every page, and is for other readers.
    if (text.trim() === '' || /ld\+json/i.test(attributes)) continue;
    inline[tag].push(text);
    parts.push(text);
  }
  return { id: hashOf(parts.join('\0')), inlineScripts: inline.script, inlineStyles: inline.style };
}

function attributeOf(attributes: string, name: 'src' | 'href' | 'media'): string | undefined {
  const [, double, single, bare] =
    new RegExp(`(?:^|\\s)${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'i').exec(attributes) ?? [];
  return double ?? single ?? bare;
}
