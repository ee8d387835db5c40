import { expect, test } from 'vitest';
import { explain, search } from '../../src/index.ts';
import type { PageDocument } from '../../src/model/document.ts';
import { PDF_LIMITS } from '../../src/model/pdf.ts';
import { bytesIn, locked, moduleFile, published } from '../access/locks.ts';
import { type Crawled, type Options, pathOf, rulesByPath, star, subject } from '../crawl/harness.ts';
import { recordsIn } from '../docsearch/records.ts';
import { startMeili } from '../support/meili.ts';
import { startRedis } from '../support/redis.ts';
import { type Handler, html, page, type Routes, redirect, send, serve, status, text } from '../support/site.ts';
import { nearbyWorker } from '../workers/fleet.ts';
import { encryptedPdf, file, pdf } from './files.ts';

const READS_PDF: Options = { render: 'auto', files: ['pdf'] };
const GUIDE = await pdf(['Kettles boil water.', '', 'Descale with vinegar.'], 'Kettle guide');

/** A home page that links to each of the routes. */
function linked(routes: Routes, body?: string): Routes {
  return { '/': page('Home', { links: Object.keys(routes), body }), ...routes };
}

async function documentsIn(dataDir: string, result: Crawled): Promise<Record<string, PageDocument>> {
  const lines = (await published(dataDir, result)).trim().split('\n');
  return Object.fromEntries(lines.map((line) => JSON.parse(line) as PageDocument).map((one) => [pathOf(one.url), one]));
}

test('a linked file is a document with a section for each page, whatever selectors the job has', async () => {
  const { site, dataDir, crawl } = await subject(
    { '/': page('Home', { links: ['/guide.pdf#page=3'] }), '/guide.pdf': file(GUIDE) },
    { ...READS_PDF, remove: ['h2'] },
  );
  const result = await crawl();

  expect(result).toMatchObject({ heldPaths: ['/', '/guide.pdf'], omissions: [], failures: [] });
  expect(site.hits('/guide.pdf')).toBe(1);
  expect((await documentsIn(dataDir, result))['/guide.pdf']).toMatchObject({
    title: 'Kettle guide',
    content: 'Page 1\nKettles boil water.\nPage 3\nDescale with vinegar.',
    sections: [{ anchor: 'page=1' }, { anchor: 'page=3' }],
  });
  expect((await search({ query: 'vinegar', dataDir })).hits).toMatchObject([
    { url: site.url('/guide.pdf'), section: { anchor: 'page=3' } },
  ]);
  expect(await explain({ url: site.url('/guide.pdf'), files: ['pdf'], dataDir })).toMatchObject({
    outcome: { kind: 'indexed' },
    page: { title: 'Kettle guide' },
  });
});

test('a file is known by its type or its bytes, and without the option it is counted and removed', async () => {
  const about = (topic: string): Promise<Buffer> => pdf([`All about ${topic}.`]);
  const untyped = await about('no type');
  const files: Routes = {
    '/a%20b.PDF': send(200, 'text/html', await about('a wrong type')),
    '/download?id=3': file(await about('a type'), { 'content-disposition': "attachment; filename*=UTF-8''%C3%9C.pdf" }),
    '/octets': send(200, 'application/octet-stream', Buffer.concat([Buffer.from('\r\n'), await about('octets')])),
    '/html': send(200, 'text/html', await about('HTML')),
    '/untyped': (_req, res) => res.end(untyped),
  };
  // So many pages that the crawl takes shortcuts, and that losing the files is not losing the site.
  const { '/': _, ...pages } = star(14);
  const held = ['/', '/quote', ...Object.keys(pages)].sort();
  const others: Routes = {
    '/data': send(200, 'application/octet-stream', 'other bytes'),
    '/notes': text('Files start with %PDF-1.4'),
    '/quote': page('Quote', { body: '<pre>%PDF-1.4</pre>' }),
    '/moved': redirect('/target.pdf'),
  };
  const downloads = { '/saved.pdf': file(await about('saving')), '/target.pdf': file(await about('moving')) };
  const { dataDir, crawl } = await subject(
    {
      ...linked({ ...pages, ...files, ...others }, '<p>Files</p><a download href="/saved.pdf">Save</a>'),
      ...downloads,
    },
    READS_PDF,
  );
  const paths = Object.keys({ ...files, ...downloads }).sort();

  const first = await crawl();
  expect(first).toMatchObject({ heldPaths: [...held, ...paths].sort(), failures: [], omissions: [] });
  expect(await documentsIn(dataDir, first)).toMatchObject({
    '/a%20b.PDF': { title: 'a b.PDF', content: 'Page 1\nAll about a wrong type.' },
    '/download?id=3': { title: 'Ü.pdf' },
    '/html': { content: 'Page 1\nAll about HTML.' },
  });

  const without = await crawl({ files: undefined });
  expect(without.omissions.flatMap(({ urls }) => urls.map(pathOf))).toEqual(paths);
  expect(without).toMatchObject({ heldPaths: held, holds: [] });
});

test('a .pdf address may be a page, and a download link or plain text may be a file', async () => {
  const routes = linked(
    { '/viewer.pdf': page('Viewer', { links: ['/behind'] }), '/plain': send(200, 'text/plain', GUIDE) },
    '<p>Files</p><a download href="/get?id=1">Save</a>',
  );
  const more = { '/behind': page('Behind'), '/get': file(await pdf(['Saved.'])) };
  const { crawl } = await subject({ ...routes, ...more }, READS_PDF);
  expect((await crawl()).heldPaths).toEqual(['/', '/behind', '/get?id=1', '/plain', '/viewer.pdf']);
});

test('files pass the gates at every hop, and credentials go to their origin alone', async () => {
  const other = await serve({ '*': file(GUIDE) });
  const routes = linked({
    '/open.pdf': file(GUIDE),
    '/private/a.pdf': file(GUIDE),
    '/draft.pdf': file(GUIDE),
    '/hidden.pdf': file(await pdf(['Hidden.']), { 'x-robots-tag': 'noindex' }),
    '/to-private.pdf': redirect('/private/b.pdf'),
    '/to-other.pdf': redirect(other.url('/a.pdf')),
  });
  const robots = { '/robots.txt': text('User-agent: *\nDisallow: /private/') };
  const { site, crawl } = await subject(
    locked({ ...routes, ...robots }, ({ headers }) => headers['x-key'] === 'open-sesame-1'),
    { ...READS_PDF, exclude: ['draft'], headers: { 'x-key': 'open-sesame-1' } },
  );
  const result = await crawl();

  expect(result.heldPaths).toEqual(['/', '/open.pdf']);
  expect(rulesByPath(result.skipped)).toMatchObject({
    '/private/a.pdf': 'robots',
    '/draft.pdf': 'exclude',
    '/hidden.pdf': 'noindex',
    '/to-private.pdf': 'redirect',
    '/to-other.pdf': 'redirect',
  });
  expect([...site.requests.filter(({ path }) => /^\/(private|draft)/.test(path)), ...other.requests]).toEqual([]);
});

test('a file that cannot be read keeps its document, and one that is gone loses it', async () => {
  const endless: Handler = (_req, res) => {
    const more = (): void => {
      if (!res.destroyed) res.write(Buffer.alloc(2 ** 20), more);
    };
    res.writeHead(200, { 'content-type': 'application/pdf' }).write('%PDF-1.4\n', more);
  };
  const huge: Handler = (_req, res) =>
    res.writeHead(200, { 'content-length': PDF_LIMITS.bytes + 1 }).write(`%PDF-1.4\n${' '.repeat(2000)}`);
  const broken: Routes = {
    '/encrypted.pdf': file(encryptedPdf()),
    '/scan.pdf': file(await pdf([''])),
    '/damaged.pdf': file(GUIDE.subarray(0, 300)),
    '/huge.pdf': huge,
    '/endless.pdf': endless,
    '/gone.pdf': status(404),
  };
  const good = await Promise.all(Object.keys(broken).map(async (path) => [path, file(await pdf([`On ${path}.`]))]));
  const { site, crawl } = await subject(linked(Object.fromEntries(good)), READS_PDF);
  const { '/gone.pdf': gone, ...kept } = (await crawl()).held;
  expect(gone).toBeDefined();

  Object.assign(site.routes, broken);
  const { held, failures, skipped, status: end } = await crawl();
  expect([end, held]).toEqual(['published', kept]);
  expect(Object.fromEntries([...failures, ...skipped].map(({ url, reason }) => [pathOf(url), reason]))).toEqual({
    '/encrypted.pdf': 'a PDF file that needs a password',
    '/scan.pdf': 'a PDF file without text, such as a scan',
    '/damaged.pdf': 'a damaged PDF file',
    '/huge.pdf': 'a PDF file larger than 100 MiB',
    '/endless.pdf': 'a PDF file larger than 100 MiB',
  });
});

test('an unchanged file is not downloaded again, on a site that is large enough for shortcuts', async () => {
  let [bytes, etag, downloads] = [GUIDE, '"1"', 0];
  const guide: Handler = ({ headers }) => {
    if (headers['if-none-match'] === etag) return send(304, 'application/pdf', '');
    downloads += 1;
    return file(bytes, { etag });
  };
  const { '/': _, ...pages } = star(12);
  const routes = linked({ '/guide.pdf': guide, '/download': file(await pdf(['No validator.'])), ...pages });
  const { dataDir, crawl } = await subject(routes, READS_PDF);
  const { held } = await crawl();
  expect(Object.keys(held)).toEqual(expect.arrayContaining(['/guide.pdf', '/download']));
  expect([(await crawl()).held, downloads]).toEqual([held, 1]);

  [bytes, etag] = [await pdf(['Kettles boil water for tea.', 'Descale with lemons.'], 'Kettle guide'), '"2"'];
  expect((await documentsIn(dataDir, await crawl()))['/guide.pdf']?.content).toContain('lemons');
});

test('both formats of Meilisearch records lead to the page of a file', async () => {
  const meili = await startMeili();
  const options = { ...READS_PDF, meiliUrl: meili.url, meiliKey: meili.key };
  const { site, dataDir, crawl } = await subject(linked({ '/guide.pdf': file(GUIDE) }), options);

  await crawl({ index: 'docs', format: 'docsearch' });
  expect((await recordsIn(meili)).find(({ content }) => content?.includes('vinegar'))).toMatchObject({
    hierarchy_lvl0: 'Kettle guide',
    url: site.url('/guide.pdf#page=3'),
  });
  await crawl({ index: 'pages' });
  const { hits } = await search({ query: 'vinegar', dataDir, meiliUrl: meili.url, meiliKey: meili.key });
  expect(hits).toMatchObject([{ title: 'Kettle guide', section: { anchor: 'page=3' } }]);
});

test('a worker reads files', async () => {
  const redis = await startRedis();
  const worker = await nearbyWorker(redis);
  const routes = linked({ '/guide.pdf': file(GUIDE), '/locked': file(encryptedPdf()) });
  const { site, crawl } = await subject(routes, { ...READS_PDF, redis: redis.url });

  expect(await crawl()).toMatchObject({
    heldPaths: ['/', '/guide.pdf'],
    skipped: [{ reason: 'a PDF file that needs a password' }],
  });
  expect(worker.visited).toContain(site.url('/guide.pdf'));
});

test('a signed-in crawl reads files with its session, which stays out of their text', async () => {
  const token = 'c0ffee-0123456789abcdef';
  const routes = linked({ '/guide.pdf': file(await pdf([`Made for ${token} alone.`])), '/get': file(GUIDE) });
  const { dataDir, crawl } = await subject(
    {
      ...locked(routes, ({ headers }) => headers.cookie === `session=${token}`, redirect('/login')),
      '/login': page('Sign in', { body: '<input type="password">' }),
      '/enter': html(page('Welcome'), { 'set-cookie': `session=${token}; HttpOnly` }),
    },
    READS_PDF,
  );
  const login = moduleFile("export default (page) => page.goto('/enter');");
  const result = await crawl({ login });

  expect(result.heldPaths).toEqual(['/', '/get', '/guide.pdf']);
  expect((await documentsIn(dataDir, result))['/guide.pdf']?.content).toContain('Made for REDACTED alone.');
  expect(bytesIn(dataDir)).not.toContain(token);
});
