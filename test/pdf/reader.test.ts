import { deflateSync } from 'node:zlib';
import { degrees, PDFDocument } from 'pdf-lib';
import type { Browser, Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PDF_LIMITS, type PdfText } from '../../src/model/pdf.ts';
import { launchBrowser } from '../../src/visit/browser/launch.ts';
import { openIsolatedPage } from '../../src/visit/pdf/isolated-page.ts';
import { ReaderPool } from '../../src/visit/pdf/reader-pool.ts';
import { serve, text } from '../support/site.ts';
import { encryptedPdf, HELLO, pdf, rawPdf, stream } from './files.ts';

const { signal } = new AbortController();
const readers = new ReaderPool();
let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser({ headed: false }, () => {});
});
afterAll(() => browser.close());

function read(bytes: Uint8Array, timeoutMs = 100_000): ReturnType<ReaderPool['read']> {
  return readers.read(browser, Buffer.from(bytes), timeoutMs, signal);
}

async function textOf(bytes: Uint8Array): Promise<PdfText & { texts: string[][] }> {
  const reading = await read(bytes);
  if (reading.kind !== 'text') throw new Error(JSON.stringify(reading));
  return { ...reading.text, texts: reading.text.pages.map((page) => page.map((paragraph) => paragraph.text)) };
}

/** A file whose text cannot be reached: each form draws the next ten times. */
function endlessPdf(): Buffer {
  const objects = Array.from({ length: 15 }, (_, at) => {
    const resources = at < 14 ? `/XObject << /X ${at + 7} 0 R >>` : '';
    const entries = `/Subtype /Form /BBox [0 0 9 9] /Resources << /Font << /F 5 0 R >> ${resources} >>`;
    return stream(at < 14 ? '/X Do '.repeat(10) : 'BT /F 10 Tf 5 5 Td (a) Tj ET', entries);
  });
  return rawPdf({ content: stream('/X Do'), resources: '/XObject << /X 6 0 R >>', objects });
}

test('a printed page reads as its source does, in columns and under a running header', async () => {
  const paragraphs = ['harbour', 'meadow', 'glacier', 'orchard'].map((place) =>
    `The survey of the ${place} took many weeks and its results fill this long paragraph. `.repeat(5).trim(),
  );
  const [a, b, c, d] = paragraphs.map((paragraph) => `<p style="break-inside: avoid">${paragraph}</p>`);
  const page = await browser.newPage();
  await page.setContent(`<title>report_final.html</title><h1>Field report</h1>${a}
    <div style="break-before: page; columns: 2">${b}${c}</div><h2 style="break-before: page">Outlook</h2>${d}`);
  const printed = await page.pdf({
    displayHeaderFooter: true,
    margin: { top: '2cm', bottom: '2cm' },
    headerTemplate: '<p style="font-size: 9px">Survey Office</p>',
    footerTemplate: '<p style="font-size: 9px"><span class="pageNumber"></span> / <span class="totalPages"></span></p>',
  });

  const { title, texts } = await textOf(printed);
  expect(title).toBe('Field report');
  expect(texts).toEqual([
    ['Field report', paragraphs[0], 'Survey Office'],
    [paragraphs[1], paragraphs[2]],
    ['Outlook', paragraphs[3]],
  ]);
});

test('the metadata gives the title, the description and the language, and a turned page is read', async () => {
  const document = await PDFDocument.load(await pdf(['Guten Tag.'], 'Größen und Maße'));
  document.setSubject('Eine Übersicht');
  document.setLanguage('de');
  document.getPage(0).setRotation(degrees(90));
  expect(await textOf(await document.save())).toMatchObject({
    title: 'Größen und Maße',
    description: 'Eine Übersicht',
    lang: 'de',
    texts: [['Guten Tag.']],
  });
  document.setLanguage('x-unknown');
  expect((await textOf(await document.save())).lang).toBe('');
});

test.for([
  ['90ms-RKSJ-H', 'Japan1', '93fa967b', '8cea', '0 -12', '日本語'],
  ['90ms-RKSJ-V', 'Japan1', '93fa967b', '8cea', '-12 0', '日本語'],
  ['GBK-EUC-H', 'GB1', 'd6d0cec4', 'd7d6', '0 -12', '中文字'],
  ['KSCms-UHC-H', 'Korea1', 'c7d1b1b9', 'beee', '20 0', '한국어'],
])('two runs in a font that only names its character map, %s, are read', async (row) => {
  const [encoding, ordering, first, second, step, expected] = row;
  const font = `<< /Type /Font /Subtype /Type0 /BaseFont /A /Encoding /${encoding} /DescendantFonts [6 0 R] >>`;
  const objects = [
    `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /A /FontDescriptor 7 0 R
      /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >> >>`,
    '<< /Type /FontDescriptor /FontName /A /Flags 4 >>',
  ];
  const content = stream(`BT /F 10 Tf 300 500 Td <${first}> Tj ${step} Td <${second}> Tj ET`);
  expect((await textOf(rawPdf({ content, font, objects }))).texts).toEqual([[expected]]);
});

test('a file of several megabytes arrives whole', async () => {
  const bytes = rawPdf({ content: stream(`${' '.repeat(7_000_000)}BT /F 10 Tf 50 500 Td (The end.) Tj ET`) });
  expect((await textOf(bytes)).texts).toEqual([['The end.']]);
});

test('a file that gives no text says why', async () => {
  const whole = await pdf(['Cut off.']);
  const files = [encryptedPdf(), await pdf(['', '']), whole.subarray(0, 200), Buffer.alloc(0)];
  const problems = ['encrypted', 'no-text', 'damaged', 'damaged'];
  expect(await Promise.all(files.map((bytes) => read(bytes)))).toEqual(
    problems.map((problem) => ({ kind: 'unreadable', problem })),
  );
});

test('too many pages, and a stream that inflates without bounds, are refused', async () => {
  const pages = `/Pages << /Type /Pages /Count ${PDF_LIMITS.pages + 1} /Kids [${'3 0 R '.repeat(PDF_LIMITS.pages + 1)}] >>`;
  expect(await read(rawPdf({ content: HELLO, catalog: pages }))).toEqual({
    kind: 'too-large',
    reason: 'a PDF file with more than 10000 pages',
  });

  const deflated = deflateSync(Buffer.alloc(PDF_LIMITS.streamBytes + 1, ' '), { level: 1 });
  expect(await read(rawPdf({ content: stream(deflated.toString('latin1'), '/Filter /FlateDecode') }))).toEqual({
    kind: 'too-large',
    reason: 'a PDF file with a stream of more than 256 MiB',
  });
});

test('an endless file times out or is given up, and the next one is read', async () => {
  expect(await read(endlessPdf(), 1500)).toMatchObject({ kind: 'failed', rule: 'timeout' });

  const stop = new AbortController();
  const given = readers.read(browser, endlessPdf(), 100_000, stop.signal);
  const next = await textOf(rawPdf({ content: HELLO }));
  stop.abort(new Error('stopped'));
  await expect(given).rejects.toThrow('stopped');
  expect(next.texts).toEqual([['Hello there.']]);
});

test("the reader's page reaches no server, and runs no code from a string", async () => {
  const site = await serve({ '*': text('reached', { 'access-control-allow-origin': '*' }) });
  const url = JSON.stringify(site.url());
  const page = await openIsolatedPage(browser);
  await expect(page.evaluate(`fetch(${url})`)).rejects.toThrow('Failed to fetch');
  await expect(page.evaluate('eval("1")')).rejects.toThrow('EvalError');
  await expect(page.evaluate('Promise.resolve().then(() => new Function("1"))')).rejects.toThrow('EvalError');
  expect(site.requests).toEqual([]);
});

test('a reader whose page crashes fails at once', async () => {
  const page = await openIsolatedPage(browser);
  const pending = page.evaluate('new Promise((resolve) => (globalThis.kept = resolve))');
  const context = browser.contexts().at(-1);
  const session = await context?.newCDPSession(context.pages()[0] as Page);
  session?.send('Page.crash').catch(() => {});
  await expect(pending).rejects.toThrow(/closed|crashed/);
});
