import { createGunzip } from 'node:zlib';
import { LIMITS } from '../model/limits.ts';
import { type ByteStream, limited, peek, through } from '../net/byte-stream.ts';
import { decodeText } from './decode-text.ts';
import { NotASitemapError, type SitemapEntry, type SitemapParser } from './sitemap-format.ts';
import { createTextParser } from './text-sitemap.ts';

/** Tells the format by the bytes, since names and content types are often wrong. A fault is thrown where it is met. */
export async function* parseSitemap(body: ByteStream): AsyncGenerator<SitemapEntry> {
  const found: SitemapEntry[] = [];
  let parser: SitemapParser | undefined;
  let entries = 0;
  // Each translation of a page repeats the list of all. The limit on bytes bounds them.
  const alternates = new Set<string>();
  const onEntry = (entry: SitemapEntry): void => {
    if (entry.isAlternate) {
      if (!alternates.has(entry.location)) found.push(entry);
      alternates.add(entry.location);
      return;
    }
    if (++entries > LIMITS.sitemapEntries) throw new Error(`more than ${LIMITS.sitemapEntries} entries`);
    found.push(entry);
  };

  for await (const text of decodeText(unzipped(body))) {
    parser ??= await parserFor(text.trimStart(), onEntry);
    try {
      parser?.write(text);
    } finally {
      yield* found.splice(0);
    }
  }
  if (!parser) throw new NotASitemapError();
  try {
    parser.end();
  } finally {
    yield* found;
  }
}

async function* unzipped(body: ByteStream): ByteStream {
  const { head, whole } = await peek(body, 2);
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  yield* isGzip ? limited(through(whole, createGunzip()), LIMITS.sitemapBytes) : whole;
}

async function parserFor(start: string, onEntry: (entry: SitemapEntry) => void): Promise<SitemapParser | undefined> {
  if (start === '') return undefined;
  if (!start.startsWith('<')) return createTextParser(onEntry);
  // Many sites answer every path with their HTML shell, which is no reason to load the XML parser.
  if (/^<(?:!doctype html|html)/i.test(start)) throw new NotASitemapError();
  const { createXmlParser } = await import('./xml-sitemap.ts');
  return createXmlParser(onEntry);
}
