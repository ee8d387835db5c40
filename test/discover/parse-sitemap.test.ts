import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSitemap } from '../../src/discover/parse-sitemap.ts';
import { LIMITS } from '../../src/model/limits.ts';

const PAGE = 'https://site.test/café?a=1&b=2';
const ESCAPED = PAGE.replace('&', '&amp;');
const URLSET = `<urlset><url><loc>${ESCAPED}</loc></url></urlset>`;

const FORMATS: [string, string | Buffer][] = [
  ['white space and a byte order mark', `\uFEFF\n <?xml version="1.0"?><!-- made by hand -->${URLSET}\n`],
  ['a bare ampersand', `<urlset><url><loc>\n  ${PAGE}\n</loc></url></urlset>`],
  ['CDATA', `<urlset><url><loc><![CDATA[${PAGE}]]></loc></url></urlset>`],
  ['prefixes', `<s:urlset><s:url><s:loc>${ESCAPED}</s:loc></s:url></s:urlset>`],
  ['images', URLSET.replace('</url>', '<image:image><image:loc>/a</image:loc></image:image><i:loc>/b</i:loc></url>')],
  ['UTF-16', Buffer.from(`\uFEFF${URLSET}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${URLSET}`, 'utf16le').swap16()],
  ['gzip', gzipSync(URLSET)],
  ['text', `# pages\r\n${PAGE}`],
  ['RSS', `<rss><channel><link>/home</link><item><link>${ESCAPED}</link></item></channel></rss>`],
  ['Atom', `<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="${ESCAPED}"/></entry></feed>`],
];

/** The locations in order, then the fault if there is one. */
async function read(...chunks: (string | Uint8Array)[]): Promise<unknown[]> {
  const found: unknown[] = [];
  try {
    const body = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
    for await (const { location } of parseSitemap(body)) found.push(location);
  } catch (error) {
    found.push(error);
  }
  return found;
}

it.each(FORMATS)('reads %s, whole or a byte at a time', async (_name, body) => {
  expect(await read(body)).toEqual([PAGE]);
  expect(await read(...Array.from(Buffer.from(body), (byte) => Uint8Array.of(byte)))).toEqual([PAGE]);
});

it('reads a declared legacy encoding', async () => {
  expect(await read(Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${URLSET}`, 'latin1'))).toEqual([PAGE]);
});

it('reads Windows-1252, not Latin-1', async () => {
  const xml = `<?xml version="1.0" encoding="windows-1252"?>${URLSET.replace('é', '\x80')}`;
  expect(await read(Buffer.from(xml, 'latin1'))).toEqual([PAGE.replace('é', '€')]);
});

it('accepts a sitemap without entries', async () => {
  expect(await read('<urlset/>')).toEqual([]);
});

it('passes over an entry that is too long to be a URL', async () => {
  expect(await read(URLSET.replace('<url>', `<url><loc>/${'a'.repeat(100_000)}</loc></url><url>`))).toEqual([PAGE]);
});

it.each([
  ['is cut off', '<url><loc>https://site.test/hal', /cut off/],
  ['nests without end', '<a>'.repeat(1000), /nested/],
  ['opens a comment without end', `<!--${'a'.repeat(9_000_000)}`, /never ends/],
])('yields what came first when a sitemap %s', async (_name, tail, message) => {
  expect(await read(URLSET.replace('</urlset>', tail))).toMatchObject([
    PAGE,
    { message: expect.stringMatching(message) },
  ]);
});

it('stops a decompression bomb at the limit', async () => {
  const mebibyte = gzipSync(Buffer.alloc(2 ** 20, ' '));
  const bomb = Array.from({ length: LIMITS.sitemapBytes / 2 ** 20 + 1 }, () => mebibyte);
  expect(await read(...bomb)).toMatchObject([{ name: 'BodyTooLargeError' }]);
});

it('gives the entries up to the limit, and then says that there are more', async () => {
  const found = await read(`${PAGE}\n`.repeat(LIMITS.sitemapEntries + 1));
  expect(found.pop()).toMatchObject({ message: `more than ${LIMITS.sitemapEntries} entries` });
  expect(found.length).toBe(LIMITS.sitemapEntries);
});

it('never passes a part of a sitemap for the whole, nor a part of a URL', async () => {
  const bodies = FORMATS.filter(([name]) => name !== 'text').map(([, body]) => Buffer.from(body));
  const property = fc.asyncProperty(fc.constantFrom(...bodies), fc.nat(), async (body, length) => {
    const found = await read(body.subarray(0, length % (body.length - 2)));
    expect(found.pop()).toBeInstanceOf(Error);
    expect([[], [PAGE]]).toContainEqual(found);
  });
  await fc.assert(property, { seed: 9309, numRuns: 500 });
});
