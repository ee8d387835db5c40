import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { check } from '../../src/index.ts';
import { createJob } from '../../src/job/create-job.ts';
import type { SnapshotElement } from '../../src/model/snapshot.ts';
import type { UrlRules } from '../../src/model/url-rules.ts';
import type { Visit } from '../../src/model/visit.ts';
import { PLAIN_REQUESTS } from '../../src/visit/capacity.ts';
import { packVisit, unpackVisit } from '../../src/visit/remote/packed-visit.ts';
import { RemoteVisitor } from '../../src/visit/remote/remote-visitor.ts';
import { shareSettings, taskSchema } from '../../src/visit/remote/schemas.ts';
import { shareTabs } from '../../src/visit/remote/shared-tabs.ts';
import type { WorkerOptions } from '../../src/visit/remote/worker.ts';
import { locked, moduleFile } from '../access/locks.ts';
import { numbered, pageRequests, star, subject } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { startRedis } from '../support/redis.ts';
import { after, app, html, json, linksTo, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { Lines, nearbyWorker } from './fleet.ts';

const RULES: UrlRules = { scopes: [], seeds: [], include: [], exclude: [], robots: {}, signedIn: false };

test('one worker serves two crawls at once, each with its own settings', async () => {
  const redis = await startRedis();
  const worker = await nearbyWorker(redis);
  const [one, two] = [await subject(star(3)), await subject(star(3))];
  one.site.routes['/p1'] = after(
    two.site.requested(({ path }) => path === '/p1'),
    page('One'),
  );
  two.site.routes['/p1'] = after(
    one.site.requested(({ path }) => path === '/p1'),
    page('Two'),
  );

  const results = await Promise.all([
    one.crawl({ redis: redis.url, userAgent: 'one', headers: { 'x-key': 'only-for-one' } }),
    two.crawl({ redis: redis.url, userAgent: 'two' }),
  ]);

  expect(results).toMatchObject([{ indexed: 4 }, { indexed: 4 }]);
  const sent = [one, two].map(
    ({ site }) => new Set(site.requests.map(({ headers }) => [headers['user-agent'], headers['x-key']].join())),
  );
  expect(sent).toEqual([new Set(['one,only-for-one']), new Set(['two,'])]);
  await worker.log.seen(/Left crawl/, 2);
  expect(await redis.keys()).toEqual([]);
});

test('as many pages are open as the workers can take', async () => {
  const pages = 2 * PLAIN_REQUESTS;
  const { site, crawl } = await subject(star(pages));
  const allOpen = Promise.all(numbered(pages).map((wanted) => site.requested(({ path }) => path === wanted)));
  for (const path of numbered(pages)) site.routes[path] = after(allOpen, page(path));
  const redis = await startRedis();
  await Promise.all([nearbyWorker(redis), nearbyWorker(redis)]);
  expect(await crawl({ redis: redis.url })).toMatchObject({ indexed: pages + 1 });
});

test("a host's delay holds at the site when pages have waited on several workers", async () => {
  const [pages, delayMs] = [6, 100];
  const { site, crawl } = await subject(star(pages));
  const [redis, arrived] = [await startRedis(), new Lines()];
  const released = arrived.seen(/\/p\d/, pages).then(() => performance.now());
  const createVisitor: WorkerOptions['createVisitor'] = (...args) => {
    const visitor = shareTabs(1, undefined)(...args);
    return {
      ...visitor,
      async visit(request, signal) {
        arrived.add(request.url);
        if (/\/p\d/.test(request.url)) await released;
        return visitor.visit(request, signal);
      },
    };
  };
  const workers = await Promise.all([1, 2, 3].map(() => nearbyWorker(redis, { createVisitor })));

  await crawl({ redis: redis.url, delay: `${delayMs}ms` });

  expect(workers.filter(({ visited }) => visited.length > 0).length).toBeGreaterThan(1);
  // A busy machine can make a request late, and so a gap short. It cannot make one early.
  const releasedAt = await released;
  const turns = site.requests
    .filter(({ path }) => /^\/p\d$/.test(path))
    .map(({ atMs }) => (atMs - releasedAt) / delayMs);
  expect(turns).toHaveLength(pages);
  for (const [index, turn] of turns.entries()) expect(turn).toBeGreaterThan(index - 0.2);
});

test('the routes of an app are shown in warm tabs on several workers', async () => {
  const paths = ['/', ...numbered(40)];
  const shell = app(
    'Shell',
    `async function show() {
      const view = await (await fetch('/api' + location.pathname)).json();
      document.title = view.title;
      main.innerHTML = view.html;
    }
    addEventListener('popstate', show);
    show();`,
  );
  const view = (path: string) => ({ title: path, html: `<h1>Route ${path}</h1>${path === '/' ? linksTo(paths) : ''}` });
  const routes = paths.flatMap((path) => [
    [path, shell],
    [`/api${path}`, json(view(path))],
  ]);
  const { crawl } = await subject(Object.fromEntries(routes), { render: 'auto' });
  const redis = await startRedis();
  const showing = new Set<unknown>();
  const createVisitor: WorkerOptions['createVisitor'] = (...args) => {
    const visitor = shareTabs(1, undefined)(...args);
    return {
      ...visitor,
      async visit(request, signal) {
        const visit = await visitor.visit(request, signal);
        if (visit.path === 'in-app') showing.add(visitor);
        return visit;
      },
    };
  };
  await Promise.all([1, 2].map(() => nearbyWorker(redis, { tabs: 1, createVisitor })));

  const remote = await crawl({ redis: redis.url });

  expect(remote.held).toEqual((await crawl({ dataDir: tempDir(), concurrency: 2 })).held);
  expect(remote.indexed).toBe(paths.length);
  expect(remote.paths['in-app']).toBeGreaterThan(20);
  expect(showing.size).toBe(2);
});

test('a login module runs where the crawl does, and one worker gets the session', async () => {
  const routes = locked(star(4), ({ headers }) => headers.cookie === 'sid=opensesame');
  const { site, crawl } = await subject({ ...routes, '/robots.txt': '' }, { render: 'auto' });
  const login = moduleFile(
    `export default (page, { url }) => page.context().addCookies([{ name: 'sid', value: 'opensesame', url }]);`,
  );
  const redis = await startRedis();
  const workers = await Promise.all([nearbyWorker(redis), nearbyWorker(redis)]);

  expect(await crawl({ redis: redis.url, login })).toMatchObject({ indexed: 5, failures: [] });
  expect(workers.filter(({ visited }) => visited.length > 0)).toHaveLength(1);
  expect(pageRequests(site)).toHaveLength(4);
});

test('a check finds through a worker what it finds here', async () => {
  const site = await serve({
    '/': page('Home', { links: ['/a', '/gone'] }),
    '/a': app('A', 'throw new Error("boom")'),
  });
  const redis = await startRedis();
  const worker = await nearbyWorker(redis);
  const { findings } = await check({ seeds: [site.origin], maxRetries: 0, redis: redis.url });
  expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['broken-link', 'page-error']));
  expect(worker.visited).toContain(site.url('/a'));
});

test('no program, file or key of the job goes into Redis, and a worker takes none from there', () => {
  const own = { browserPath: '/opt/browser', headed: true, login: moduleFile('') };
  const job = createJob({
    seeds: ['127.0.0.1'],
    meiliUrl: '127.0.0.1:1',
    meiliKey: 'master',
    redis: ':pw@127.0.0.1',
    ...own,
  });
  const settings = shareSettings(job);
  expect(JSON.stringify(settings)).not.toMatch(/browser|headed|login|master|pw@/);

  const request = { url: 'http://127.0.0.1/', path: 'full', spacingMs: 0 };
  const task = taskSchema.parse({ request, configId: 1, config: { settings: { ...settings, ...own }, rules: RULES } });
  expect(task.config?.settings).toEqual(settings);
  expect(taskSchema.safeParse({ request: { ...request, session: 'state.json' }, configId: 1 }).success).toBe(false);
});

test('a worker opens no file, and asks again for rules that it has forgotten', async () => {
  const site = await serve({ '/': page('Home') });
  const file = join(tempDir(), 'page.html');
  writeFileSync(file, page('Private'));
  const redis = await startRedis();
  const worker = await nearbyWorker(redis);
  const { signal } = new AbortController();
  const options = { redis: redis.url, info() {}, warn() {} };
  const visitor = await RemoteVisitor.connect(createJob({ seeds: [site.origin] }), options, signal);
  const visit = (url: string, rules: UrlRules) => visitor.visit({ url, rules, path: 'plain', spacingMs: 0 }, signal);

  try {
    expect(await visit(pathToFileURL(file).href, RULES)).toMatchObject({
      reason: expect.stringMatching(/request.url/),
    });
    expect(worker.visited).toEqual([]);
    for (const rules of [RULES, ...numbered(20).map(() => ({ ...RULES })), RULES]) {
      expect(await visit(site.url(), rules)).toMatchObject({ kind: 'loaded' });
    }
  } finally {
    await visitor.close();
  }
});

test('a job that is kept off private addresses is so on a worker too', async () => {
  const site = await serve({ '/': page('Home') });
  const redis = await startRedis();
  await nearbyWorker(redis);
  const { signal } = new AbortController();
  const job = { ...createJob({ seeds: [site.origin] }), publicOnly: true };
  const visitor = await RemoteVisitor.connect(job, { redis: redis.url, info() {}, warn() {} }, signal);
  onTestFinished(() => visitor.close());

  for (const path of ['plain', 'full'] as const) {
    const visit = await visitor.visit({ url: site.url(), rules: RULES, path, spacingMs: 0 }, signal);
    expect(visit).toMatchObject({ kind: 'failed', rule: 'private-address' });
  }
  expect(site.requests).toEqual([]);
});

test('a snapshot arrives as it was sent', () => {
  const { element } = fc.letrec<{ element: SnapshotElement }>((tie) => ({
    element: fc.record({
      tag: fc.string(),
      attrs: fc.dictionary(fc.stringMatching(/^[a-z0-9-]{1,3}$/), fc.string()),
      marks: fc.nat(31),
      children: fc.array(fc.oneof({ maxDepth: 3 }, fc.string(), tie('element')), { maxLength: 4 }),
    }),
  }));
  const head = { url: '', path: 'full', durationMs: 0, status: 200, headers: {}, address: '' } as const;
  fc.assert(
    fc.property(element, (root) => {
      const lists = { hops: [], resources: [], errors: [], routes: [] };
      const visit: Visit = { ...head, ...lists, kind: 'loaded', snapshot: { url: 'http://127.0.0.1/', root } };
      expect(unpackVisit(JSON.parse(JSON.stringify(packVisit(visit))))).toEqual(visit);
    }),
  );
});

test('a plain crawl loads nothing of the workers or the service', async () => {
  const [site, folder] = [await serve(star(1)), tempDir()];
  const hooks = `import { appendFileSync } from 'node:fs';
    export const load = (url, context, next) => (appendFileSync(new URL('loaded', import.meta.url), url + '\\n'), next(url, context));`;
  writeFileSync(join(folder, 'hooks.mjs'), hooks);
  writeFileSync(join(folder, 'note.mjs'), `(await import('node:module')).register('./hooks.mjs', import.meta.url);`);
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(folder, 'note.mjs')).href}` };

  expect(await runCli([site.origin, '--render', 'never', '--no-meili'], { env })).toMatchObject({ code: 0 });
  const loaded = readFileSync(join(folder, 'loaded'), 'utf8');
  expect(loaded).toContain('open-visitor.js');
  expect(loaded).not.toMatch(
    /dist\/(service|server|visit\/remote)\/|node_modules\/(bullmq|ioredis|hono|pino|croner)\//,
  );
});

test('a worker asks for the crawl’s language, and hands back the translations that a header names', async () => {
  const redis = await startRedis();
  await nearbyWorker(redis);
  const home = html(page('Home'), { link: '</fr/>; rel=alternate; hreflang=fr' });
  const { site, crawl } = await subject({ '/': home, '/fr/': page('Accueil') });
  expect((await crawl({ redis: redis.url, render: 'always', locale: 'de' })).heldPaths).toEqual(['/', '/fr/']);
  expect((await site.requested(({ path }) => path === '/fr/')).headers['accept-language']).toBe('de');
});
