import { Parser } from 'htmlparser2';
import { namesTranslation } from '../model/language.ts';
import { MAX_ENTRY_LENGTH, NotASitemapError, type SitemapEntry, type SitemapParser } from './sitemap-format.ts';

const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'rdf', 'feed']);

/** The parser holds open elements, and an unfinished tag, comment or CDATA section, in memory. */
const MAX_DEPTH = 256;
const MAX_TOKEN_LENGTH = 8_000_000;

const DAY_MS = 24 * 3_600_000;
const MAX_DATE_LENGTH = 1000;

interface Name {
  prefix: string;
  local: string;
}

/** Sitemaps, their indexes, RSS and Atom. The parser is lenient, since bare ampersands are common. */
export function createXmlParser(onEntry: (entry: SitemapEntry) => void): SitemapParser {
  const open: Name[] = [];
  let hasRoot = false;
  let entry: SitemapEntry | undefined;
  /** The entry of a `url` waits for its end, since its `lastmod` may follow. */
  let ofUrl: SitemapEntry | undefined;
  let lastmod = '';
  let isInLastmod = false;
  let writtenLength = 0;

  function onopentag(tag: string, attributes: Record<string, string>): void {
    const { href, rel = 'alternate' } = attributes;
    const name = nameOf(tag);
    if (!hasRoot && !ROOTS.has(name.local)) throw new NotASitemapError();
    if (open.length >= MAX_DEPTH) throw new Error(`elements nested more than ${MAX_DEPTH} deep`);
    hasRoot = true;

    // Extensions such as `image:loc` differ from their parent in prefix.
    const parent = open.at(-1);
    const place = parent?.prefix === name.prefix ? `${parent.local}/${name.local}` : undefined;
    open.push(name);
    isInLastmod = place === 'url/lastmod';
    if (place === 'url/loc' || place === 'item/link') entry = { location: '', isSitemap: false };
    if (place === 'sitemap/loc') entry = { location: '', isSitemap: true };
    if (place === 'entry/link' && href && rel === 'alternate') entry = { location: href, isSitemap: false };
    const isAlternate = parent?.local === 'url' && name.local === 'link' && namesTranslation(attributes);
    if (isAlternate && href && href.length <= MAX_ENTRY_LENGTH)
      onEntry({ location: href.trim(), isSitemap: false, isAlternate });
  }

  function ontext(text: string): void {
    if (isInLastmod && lastmod.length < MAX_DATE_LENGTH) lastmod += text;
    if (!entry) return;
    entry.location += text;
    if (entry.location.length > MAX_ENTRY_LENGTH) entry = undefined;
  }

  function onclosetag(): void {
    const closed = open.pop();
    const found = entry && { ...entry, location: entry.location.trim() };
    entry = undefined;
    isInLastmod = false;
    if (found && !ofUrl && open.at(-1)?.local === 'url') ofUrl = found;
    else if (found) onEntry(found);
    if (closed?.local === 'url') endUrl();
  }

  function endUrl(): void {
    if (ofUrl) onEntry({ ...ofUrl, modifiedAt: latestMomentOf(lastmod.trim()) });
    ofUrl = undefined;
    lastmod = '';
  }

  const parser = new Parser({ onopentag, ontext, onclosetag }, { xmlMode: true, lowerCaseTags: true });
  return {
    write(text) {
      parser.write(text);
      writtenLength += text.length;
      if (writtenLength - parser.endIndex > MAX_TOKEN_LENGTH) throw new Error('holds markup that never ends');
    },
    // Ending the parser would close what is open, and so report a cut-off URL as an entry.
    end() {
      if (!hasRoot) throw new NotASitemapError();
      endUrl();
      if (open.length > 0) throw new Error('cut off before its end');
    },
  };
}

function nameOf(tag: string): Name {
  const colon = tag.indexOf(':');
  return { prefix: tag.slice(0, colon + 1), local: tag.slice(colon + 1) };
}

/** A date alone may mean the end of that day, anywhere on earth. */
function latestMomentOf(lastmod: string): number | undefined {
  const moment = Date.parse(lastmod);
  if (Number.isNaN(moment)) return undefined;
  return lastmod.includes(':') ? moment : moment + 1.5 * DAY_MS;
}
