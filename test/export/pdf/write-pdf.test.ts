import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeNumberedFile } from '../../../src/export/pdf/numbered-file.ts';
import { type PdfOptions, writePdf } from '../../../src/export/pdf/write-pdf.ts';
import { SITE } from '../../support/documents.ts';
import { serve } from '../../support/site.ts';
import { tempDir } from '../../support/temp.ts';
import { type Draft, pageSet, readBook } from './books.ts';

const images = { fetch: async () => undefined };

async function print(drafts: Record<string, Draft>, options: Partial<PdfOptions> = {}): ReturnType<typeof readBook> {
  const { file } = await writePdf(pageSet(drafts), { file: join(tempDir(), 'book.pdf'), images, ...options });
  return readBook(file);
}

test('a book has a cover, contents, bookmarks and numbers, and its links lead across its parts', async () => {
  const fillers = Array.from({ length: 50 }, (_, index) => `/filler/${index}`);
  const menu = ['/', ...fillers, '/last/'];
  const drafts: Record<string, Draft> = {
    ...Object.fromEntries(fillers.map((path) => [path, { menu, title: `${path} | Tides` }])),
    '/': {
      title: 'Start | Tides',
      description: 'Where to begin',
      html: `<h1>Start</h1><a href="/last/#caf%C3%A9">anchor</a> <a href="/last/#gone">page</a>
        <a href="https://other.example/">out</a>`,
    },
    '/last/': { title: 'Last | Tides', html: `<h2>One</h2>${'<p>line</p>'.repeat(40)}<h2 id="café">Two</h2>` },
  };
  const { pages, bookmarks } = await print(drafts, { date: new Date(2031, 2, 4) });

  const first = pages.findIndex(({ text }) => text.includes('Where to begin'));
  const last = first + 51;
  expect(pages[0]?.text).toMatch(/^Tides\n.*52 chapters\n4 March 2031$/s);
  const contents = pages.slice(1, first);
  expect(contents.flatMap(({ links }) => links)).toEqual(menu.map((_, index) => first + index));
  expect(contents.at(-1)?.text).toMatch(/Last\s+52$/);
  expect(pages[last]?.text).toMatch(/52$/);
  expect(pages[first]?.links).toEqual([`${SITE}/`, last + 1, last, 'https://other.example/']);
  expect(pages[last]?.links).toEqual([`${SITE}/last/`, last, last + 1]);
  expect(bookmarks).toHaveLength(52);
  expect(bookmarks.at(-1)).toMatchObject({
    title: 'Last',
    page: last,
    children: [
      { title: 'One', page: last },
      { title: 'Two', page: last + 1 },
    ],
  });
});

test('nothing is cut off or shrunk, and other scripts than Latin are kept', async () => {
  const row = (length: number, cell: string): string =>
    `<table><tr>${Array.from({ length }, (_, index) => `<td>${cell}${index}</td>`).join('')}</tr></table>`;
  const { pages } = await print({
    '/': { html: `<pre>${'x'.repeat(400)}END</pre>${row(12, 'configuration_')}${row(80, 'c')}` },
    '/deep': { html: `${'<ul><li>'.repeat(30)}DEEP`, title: 'W'.repeat(300) },
    '/he': { title: 'שלום', html: '<p>עולם</p>', content: 'עולם' },
    '/zh': { title: '潮汐表', lang: 'zh' },
  });
  const [wide] = pages.slice(2);
  expect(wide?.text.replace(/\s/g, '')).toMatch(/x{400}END.*configuration_11.*c79/);
  expect(wide?.largest).toBeCloseTo(22, 0);
  expect(pages.filter(({ right }) => right > 535)).toEqual([]);
  expect(pages[1]?.text).toContain('שלום');
});

test('the browser runs and requests nothing; pictures come from the caller', async () => {
  const site = await serve({});
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40">
    <image href="${site.url('/inner.png')}"/><text y="20">Drawn</text></svg>`;
  const title = '"}</style><b>Bold';
  const html = `<img src="${site.url('/a.svg')}"><img src="${site.url('/b.png')}" alt="A chart">
    <script>document.write('Ran')</script><iframe src="${site.url('/frame')}"></iframe>
    <link rel="stylesheet" href="${site.url('/style.css')}"><a href="file:///etc/hosts">local</a>`;
  const drawing = { mediaType: 'image/svg+xml', extension: 'svg', bytes: Buffer.from(svg) };
  const fetch = async (url: string): Promise<typeof drawing | undefined> =>
    url.endsWith('.svg') ? drawing : undefined;
  const { pages } = await print({ '/': { title, html } }, { images: { fetch } });
  expect(pages[2]?.text).toMatch(/Drawn.*A chart/s);
  expect(pages[2]?.text).toContain(title);
  expect(pages[2]?.text).not.toContain('Ran');
  expect(pages[2]?.links).toEqual([`${SITE}/`]);
  expect(site.requests).toEqual([]);
});

test('an export that is stopped leaves no file', async () => {
  const folder = tempDir();
  const controller = new AbortController();
  const onProgress = (): void => controller.abort(new Error('Stop'));
  const options = { file: join(folder, 'book.pdf'), images, signal: controller.signal, onProgress };
  await expect(writePdf(pageSet({ '/': {} }), options)).rejects.toThrow('Stop');
  expect(readdirSync(folder)).toEqual([]);
});

test('a folder that cannot be written is refused before a browser is looked for', async () => {
  const blocker = join(tempDir(), 'file');
  writeFileSync(blocker, '');
  const options = { file: join(blocker, 'book.pdf'), images, browserPath: 'no-such-browser' };
  await expect(writePdf(pageSet({ '/': {} }), options)).rejects.toThrow(/^Cannot write .*book\.pdf/);
});

test('writers at the same time each take a new name', async () => {
  const folder = tempDir();
  const file = join(folder, 'book.pdf');
  writeFileSync(file, 'mine');
  const texts = ['a', 'b', 'c'];
  const files = await Promise.all(texts.map((text) => writeNumberedFile(file, async () => Buffer.from(text))));
  expect(files.map((name) => basename(name)).sort()).toEqual(['book2.pdf', 'book3.pdf', 'book4.pdf']);
  expect([file, ...files].map((name) => readFileSync(name, 'utf8'))).toEqual(['mine', ...texts]);
  expect(readdirSync(folder)).toHaveLength(4);
});
