import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createExtractor } from '../../src/extract/extractor.ts';
import { createJob } from '../../src/job/create-job.ts';
import type { LoadedPage, VisitRequest } from '../../src/model/visit.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { RemoteVisitor } from '../../src/visit/remote/remote-visitor.ts';
import { subject } from '../crawl/harness.ts';
import { startRedis } from '../support/redis.ts';
import { type Handler, htmlDocument, linksTo, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { nearbyWorker } from './fleet.ts';

const GUIDE = htmlDocument(
  'Guide',
  `<nav>${linksTo(['/'])}</nav><h2>Aside</h2>
   <main><h1>Guide</h1><h2 id="a">Ovens</h2><p>Heat it.</p><p class="ad">Buy now</p><pre>bake</pre></main>`,
  '<link rel="canonical">',
);

async function withWorker(): Promise<string> {
  const redis = await startRedis();
  await nearbyWorker(redis);
  return redis.url;
}

function storedText(dataDir: string): string {
  const store = openPublishedStore(dataDir);
  onTestFinished(() => store.close());
  return JSON.stringify([...store.documents()]);
}

test('a worker sends the extraction in place of the snapshot, and both with captureSource', async () => {
  const [site, redis, { signal }] = [await serve({ '/': GUIDE }), await withWorker(), new AbortController()];
  const visitor = await RemoteVisitor.connect(
    createJob({ seeds: [site.origin] }),
    { redis, info() {}, warn() {} },
    signal,
  );
  onTestFinished(() => visitor.close());
  const rules = { scopes: [site.url()], seeds: [], include: [], exclude: [], robots: {}, signedIn: false };
  const extract = { remove: ['.ad'] };
  const request: VisitRequest = { url: site.url(), path: 'full', rules, spacingMs: 0, extract };

  const lean = (await visitor.visit(request, signal)) as LoadedPage;
  const both = (await visitor.visit({ ...request, captureSource: true }, signal)) as LoadedPage;

  expect(lean.snapshot).toBeUndefined();
  expect(both.extracted).toEqual(lean.extracted);
  // An audit compares it strictly with an extraction that has not been through JSON.
  expect(lean.extracted?.extraction).toStrictEqual((await createExtractor(extract))(both.snapshot!));
});

test("a worker extracts with the job's selectors", async () => {
  const routes = { '/': page('Home', { links: ['/guide'] }), '/guide': GUIDE };
  const { dataDir, crawl } = await subject(routes, { render: 'always', content: 'main', remove: ['.ad'] });
  const remote = await crawl({ redis: await withWorker() });
  expect(remote.held).toEqual((await crawl({ dataDir: tempDir() })).held);
  expect(storedText(dataDir)).toContain('Heat it.');
  expect(storedText(dataDir)).not.toMatch(/Buy now|Aside/);
});

test('a secret that a page repeats is masked, though a worker has rendered it', async () => {
  const echo: Handler = ({ headers }) => page('Home', { body: `<p>Your key is ${String(headers['x-api-key'])}.</p>` });
  const { dataDir, crawl } = await subject({ '/': echo }, { render: 'always' });
  await crawl({ redis: await withWorker(), headers: { 'x-api-key': 'k3y-of-the-crawl-1234' } });
  expect(storedText(dataDir)).toContain('Your key is REDACTED.');
});

test('a session id stays out of documents, though a worker has extracted the first page that has it', async () => {
  const ID = /f00d[\da-f]{20}/;
  const board: Handler = ({ url = '' }) => {
    const id = ID.exec(url)?.[0] ?? `f00d${randomBytes(10).toString('hex')}`;
    const links = linksTo(['/', '/a', '/b'].map((path) => `${path}?besuch=${id}`));
    return page(`Topic ${url.replace(/\?.*/, '')}`, { body: `<p>Ticket ${id}</p><p>${links}</p>` });
  };
  const { dataDir, crawl } = await subject({ '/': board, '/a': board, '/b': board }, { render: 'always' });
  expect((await crawl({ redis: await withWorker() })).heldPaths).toEqual(['/', '/a', '/b']);
  expect(storedText(dataDir)).not.toMatch(ID);
});
