import { parseHttpUrl } from '../../url/normalize.ts';
import { hashOf } from '../../visit/validator.ts';

const OPENING_TAG = /<(script|style|link|base)\b((?:"[^"]*"|'[^']*'|[^"'>]){0,20000})>/gi;
/** The values of `type` under which a browser acts on a script. Any other marks data. */
const RUNS = /^\s*(|module|importmap|(text|application)\/(x-)?(java|ecma)script)\s*$/i;

/** The scripts and styles that a page's HTML holds or names. */
export interface PageCode {
  /** The same for pages with the same scripts and styles. */
  templateId: string;
  inlineScripts: string[];
  /** The addresses of the scripts that it runs, of the modules that it preloads, and of its style sheets. */
  scripts: string[];
  modules: string[];
  styles: string[];
}

/**
 * Finds a page's scripts and styles without parsing it, since this runs on the main thread for every page.
 * A false find, as in a comment, only makes two templates of one.
 */
export function pageCodeOf(html: string, url: string): PageCode {
  const code: PageCode = { templateId: '', inlineScripts: [], scripts: [], modules: [], styles: [] };
  const parts: string[] = [];
  const opening = new RegExp(OPENING_TAG);

  function textUntilEndOf(tag: string): string {
    const closing = new RegExp(`</${tag}`, 'gi');
    const start = (closing.lastIndex = opening.lastIndex);
    opening.lastIndex = closing.exec(html)?.index ?? html.length;
    return html.slice(start, opening.lastIndex);
  }

  for (let match = opening.exec(html); match; match = opening.exec(html)) {
    const [, name = '', attributes = ''] = match;
    const tag = name.toLowerCase();
    const attribute = (wanted: string): string | undefined => attributeOf(attributes, wanted);
    const written = (attribute('src') ?? attribute('href'))?.replaceAll('&amp;', '&');
    const address = written && (parseHttpUrl(written, url)?.href ?? written);
    const text = tag === 'script' || tag === 'style' ? textUntilEndOf(tag) : '';

    if (tag === 'script') {
      if (!RUNS.test(attribute('type') ?? '') || /\snomodule\b/i.test(attributes)) continue;
      (address ? code.scripts : code.inlineScripts).push(address || text);
    } else if (tag === 'link') {
      const relation = attribute('rel') ?? '';
      if (address && /modulepreload/i.test(relation)) code.modules.push(address);
      if (!address || !/stylesheet/i.test(relation)) continue;
      code.styles.push(address);
    }
    parts.push(`${tag} ${attribute('media') ?? ''} ${address ?? ''}`, text);
  }
  return { ...code, templateId: hashOf(parts.join('\0')) };
}

function attributeOf(attributes: string, name: string): string | undefined {
  const [, double, single, bare] =
    new RegExp(`(?:^|\\s)${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'i').exec(attributes) ?? [];
  return double ?? single ?? bare;
}
