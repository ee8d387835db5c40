// Where a newer server differs from the one that the tests run, a proxy plays the difference.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { describeIndex } from '../../src/search/search.ts';
import { subject } from '../crawl/harness.ts';
import { connect, destinationOf, documentAt, publish } from '../publish/documents.ts';
import { runCli, startCli } from '../support/cli.ts';
import { type Meili, startMeili } from '../support/meili.ts';
import { page, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const [a, b] = [documentAt('/a'), documentAt('/b')];

/** `settings` are added to the index's own. `answer` may answer a request in the server's place. */
async function newer(
  meili: Meili,
  settings: object,
  answer: (path: string, body: string) => [number, object] | undefined = () => undefined,
) {
  const bodies: string[] = [];
  const { origin } = await serve({
    '*': async (req, res) => {
      const [path, body] = [req.url!.replace(/^http:\/\/[^/]+/, ''), await textOf(req)];
      bodies.push(body);
      const [code, json] = answer(path, body) ?? [];
      if (code) return void res.writeHead(code).end(JSON.stringify(json));
      const headers = { authorization: req.headers.authorization ?? '', 'content-type': 'application/json' };
      // The older server would take `_vectors` for its own experiment.
      const real = await fetch(meili.url + path, {
        method: req.method,
        headers,
        body: body.replaceAll('"_vectors"', '"vectors"') || null,
      });
      const isSettings = real.ok && req.method === 'GET' && path.endsWith('/settings');
      res
        .writeHead(real.status)
        .end(JSON.stringify({ ...((await real.json()) as object), ...(isSettings && settings) }));
    },
  });
  return { url: origin, key: meili.key, bodies };
}

test('an embedder that takes vectors from its owner gets none for a new page, and that is said first', async () => {
  const meili = await startMeili();
  await publish(await connect(meili), [a]);
  const warnings: string[] = [];
  const server = await newer(meili, { embedders: { own: { source: 'userProvided', dimensions: 3 } } });
  const target = await connect(server, { warn: (warning) => void warnings.push(warning) });
  expect(warnings).toEqual([expect.stringContaining('"own", whose vectors are yours to send')]);
  await publish(target, [documentAt('/a', { content: 'changed' }), b]);
  const vectors = Object.fromEntries((await meili.documents()).map(({ id, vectors }) => [id, vectors]));
  expect(vectors).toEqual({ [a.id]: undefined, [b.id]: { own: null } });
});

test("an embedder's template that needs a field which pages lack is refused before the crawl", async () => {
  const meili = await startMeili();
  await publish(await connect(meili), [a]);
  const withTemplate = async (documentTemplate: string) =>
    connect(await newer(meili, { embedders: { ai: { source: 'openAi', documentTemplate } } }));
  await expect(withTemplate('{{doc.title}} costs {{ doc.price }}')).rejects.toThrow('whose template needs "price"');
  await expect(withTemplate('{{doc.title}} {% if doc.price %}{{doc.price}}{% endif %}')).resolves.toBeDefined();
});

test('a rule that turns equality off for the site does not break the listing', async () => {
  const meili = await startMeili();
  await publish(await connect(meili), [a, b]);
  const rules = [{ attributePatterns: ['*'], features: { filter: { equality: false, comparison: true } } }, 'site'];
  const server = await newer(meili, { filterableAttributes: rules }, (_, body) =>
    body.includes('site IN') ? [400, { code: 'invalid_document_filter', message: 'not allowed' }] : undefined,
  );
  expect((await publish(await connect(server), [a])).report.removed).toHaveLength(1);
});

test('an index with nothing to filter on can be described', async () => {
  const meili = await startMeili();
  await meili.call('POST', '/indexes', { uid: 'pages' });
  const server = await newer(meili, {}, (_, body) =>
    body.includes('facets') ? [400, { code: 'invalid_search_facets', message: 'none' }] : undefined,
  );
  expect(await describeIndex({ dataDir: tempDir(), meili: destinationOf(server) })).toMatchObject({ isEmpty: true });
});

test('a server that must be restarted says so', async () => {
  const { origin } = await serve({ '/health': (_, res) => void res.writeHead(500).end('{"status":"mustRestart"}') });
  await expect(connect({ url: origin })).rejects.toThrow('it has to be restarted');
});

test('a server on this network is reached through the proxy if that leads there, and else directly and unseen', async () => {
  const meili = await startMeili();
  const [open, closed] = [
    await newer(meili, {}, (path) => (/^\/(health|indexes)/.test(path) ? undefined : [404, {}])),
    status(403),
  ];
  const { site, crawl } = await subject({ '/': page('Home') }, { meiliUrl: meili.url, meiliKey: meili.key });
  const through = await serve({
    '*': (req) => {
      const { origin, pathname } = new URL(req.url!);
      return origin === site.origin ? (site.routes[pathname] ?? status(404)) : closed;
    },
  });
  expect(await crawl({ proxy: through.origin })).toMatchObject({ status: 'published' });
  expect(through.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  await crawl({ proxy: open.url, dryRun: true });
  expect(open.bodies.length).toBeGreaterThan(4);
});

test("the commands that do not crawl use the environment's proxy too, and a server probes it once", async () => {
  const meili = await startMeili();
  await publish(await connect(meili), [a]);
  const paths: string[] = [];
  const proxy = await newer(meili, {}, (path) => void paths.push(path));
  // Nothing listens there, so only the proxy leads to the server.
  const MEILISEARCH_URL = meili.url.replace('127.0.0.1', '127.0.0.2');
  const env = { HTTP_PROXY: proxy.url, MEILISEARCH_URL, MEILISEARCH_API_KEY: meili.key };

  const server = startCli(['serve', '--port', '0'], { env });
  const [origin] = await server.printed(/http:\/\/[^/]+/);
  for (const limit of [1, 2])
    expect(await (await fetch(`${origin}/api/search?q=text&limit=${limit}`)).text()).toContain(a.url);
  expect(paths.filter((path) => path === '/health')).toHaveLength(1);

  expect((await runCli(['search', 'text'], { env })).stdout).toContain(a.url);
  const box = await runCli(['export', 'search-box', '--source', 'meilisearch'], { env });
  expect(box.stdout).toContain('data-key');
  expect(await runCli(['clear', '--meilisearch', '--yes'], { env })).toMatchObject({ code: 0 });
  expect(await meili.documents()).toEqual([]);
});

test("Algolia's settings are left out before the crawl, and a partial one is sent only once", async () => {
  const [meili, site, cwd] = [await startMeili(), await serve({ '/': page('Home') }), tempDir()];
  const custom_settings = {
    separatorsToIndex: '_',
    attributesForFaceting: ['lang'],
    synonyms: [['js', 'javascript']],
    searchableAttributes: ['unordered(hierarchy.lvl0)'],
    typoTolerance: { enabled: false },
  };
  const config = {
    index_name: 'docs',
    start_urls: [site.origin],
    selectors: { lvl0: 'h1', text: 'p' },
    custom_settings,
  };
  writeFileSync(join(cwd, 'config.json'), JSON.stringify(config));
  const run = () =>
    runCli(['run', 'config.json', '--render', 'never', '--meili-url', meili.url, '--meili-key', meili.key], { cwd });
  const tasks = async () => (await meili.call<{ total: number }>('GET', '/tasks')).total;

  const { code, stderr } = await run();
  expect([code, stderr.match(/(?<=custom_settings\.)\w+/g)]).toEqual([0, Object.keys(custom_settings).slice(0, 4)]);
  expect(await meili.call('GET', '/indexes/docs/settings/typo-tolerance')).toMatchObject({ enabled: false });
  const before = await tasks();
  await run();
  expect(await tasks()).toBe(before);
});
