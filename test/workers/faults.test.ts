import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { heldIn, numbered, pageRequests, star, subject } from '../crawl/harness.ts';
import { runCli, startCli } from '../support/cli.ts';
import { freePort } from '../support/ports.ts';
import { startNode } from '../support/process.ts';
import { startRedis } from '../support/redis.ts';
import { after, app, hang, inTurn, page, type Site, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { gate, Lines, nearbyWorker, startWorker } from './fleet.ts';

/** Keeps the answers to these pages back until `open` is called. */
function holdBack(site: Site, paths: string[]): { open: () => void; requested: Promise<unknown> } {
  const { opened, open } = gate();
  for (const path of paths) site.routes[path] = after(opened, site.routes[path]!);
  return { open, requested: Promise.all(paths.map((wanted) => site.requested(({ path }) => path === wanted))) };
}

test('three workers, one killed, give the documents of a local run', async () => {
  const rendered = numbered(9).map((path) => [path, app(path, `main.innerHTML = '<h1>Drawn at ${path}</h1>';`)]);
  const { site, crawl } = await subject({ ...star(9), ...Object.fromEntries(rendered) }, { render: 'always' });
  const local = await crawl({ dataDir: tempDir(), concurrency: 2 });
  site.requests.length = 0;
  const redis = await startRedis();
  const workers = await Promise.all([1, 2, 3].map(() => startWorker(redis, '--concurrency', '1')));

  // With three pages open and one tab each, every worker holds one.
  const held = holdBack(site, numbered(3));
  const crawling = crawl({ redis: redis.url, timeout: '2m' });
  await held.requested;
  await workers[0]!.kill();
  held.open();
  const remote = await crawling;

  expect(remote).toMatchObject({ indexed: 10, complete: true, failures: [], held: local.held });
  expect(remote.notices.join('\n')).toContain(`:${workers[0]!.child.pid} is gone, so its pages go to another.`);
  expect(pageRequests(site)).toHaveLength(9 + 1);
  expect(await redis.keys()).toEqual([]);
});

test('a page that kills every worker that takes it costs two, and the others are read', async () => {
  const { site, crawl } = await subject(star(6), { maxRetries: 2 });
  const redis = await startRedis();
  // Each worker joins once the one before it is dead, so it is plain who has asked.
  let worker = await startWorker(redis);
  site.routes['/p3'] = async () => {
    await worker.kill();
    worker = startCli(['worker', '--redis', redis.url]);
  };

  const result = await crawl({ redis: redis.url });

  expect(result.failures).toMatchObject([{ url: site.url('/p3'), reason: '2 workers died while they read it' }]);
  expect(result.indexed).toBe(6);
  expect(site.hits('/p3')).toBe(2);
});

test.for([false, true])('a restart of Redis loses no page (persistence: %s)', async (persists) => {
  const { site, crawl } = await subject(star(50));
  const redis = await startRedis({ persists, password: 'hunter/2' });
  const worker = await startWorker(redis);
  const held = holdBack(site, numbered(20));
  const crawling = crawl({ redis: redis.url });
  await held.requested;
  await redis.kill();
  await redis.start();
  held.open();
  const result = await crawling;

  expect(result).toMatchObject({ indexed: 51, complete: true, failures: [] });
  expect(result.notices.join('\n')).toMatch(/cannot be reached[^]*answers again/);
  expect(await redis.keys()).toEqual([]);
  expect(JSON.stringify([result, await worker.kill()])).not.toContain('hunter');
});

test('with no worker left the crawl ends with exit 3, prunes nothing and can be resumed', async () => {
  const { site, crawl, dataDir } = await subject(star(3));
  const before = await crawl();
  const redis = await startRedis();
  const worker = await startWorker(redis);
  site.routes['/'] = page('Home', { links: ['/p1', '/p2'] });
  site.routes['/p2'] = inTurn(hang(), page('Page /p2'));
  site.requests.length = 0;

  const flags = ['--render', 'never', '--no-meili', '--data-dir', dataDir, '-v'];
  const running = startCli([site.origin, ...flags, '--redis', redis.url, '--wait-for-workers', '1s']);
  await Promise.all([site.requested(({ path }) => path === '/p2'), running.printed(/Fetched:.*\/p1/)]);
  await worker.kill();
  const { code, stderr } = await running.finished;

  expect(code).toBe(3);
  expect(stderr).toMatch(/No worker is left on Redis at 127.0.0.1:\d+\. Waiting up to 1 s/);
  expect(stderr).toMatch(/Error: No worker is left .*, so nothing was published; --resume continues\.\n$/);
  expect(await heldIn(dataDir, before.sites)).toEqual(before.held);
  expect(await redis.keys()).toEqual([]);

  await nearbyWorker(redis);
  expect(await crawl({ redis: redis.url, resume: true })).toMatchObject({ indexed: 3, removed: 1 });
  expect(site.hits('/p1')).toBe(1);
});

test('a crawl that starts before any worker says so, and goes on when one comes', async () => {
  const { crawl } = await subject(star(2));
  const [redis, notices] = [await startRedis(), new Lines()];
  await expect(crawl({ redis: redis.url, waitForWorkers: '0' })).rejects.toMatchObject({ code: 'workers' });

  const crawling = crawl({ redis: redis.url, onEvent: notices.onEvent });
  await notices.seen(/No worker is running .* Waiting up to 60 s/);
  await nearbyWorker(redis);
  expect(await crawling).toMatchObject({ indexed: 3 });
});

test('a Redis that stays away ends the crawl', async () => {
  const { site, crawl } = await subject({ '/': hang() });
  const redis = await startRedis();
  await nearbyWorker(redis);
  const crawling = crawl({ redis: redis.url, waitForWorkers: '0' });
  await site.requested(({ path }) => path === '/');
  await redis.kill();
  await expect(crawling).rejects.toThrow(/^Redis at \S+ cannot be reached .*, so nothing was published/);
});

test('a worker that is told to stop finishes its pages first', async () => {
  const { site, crawl } = await subject(star(4));
  const redis = await startRedis();
  const leaving = await startWorker(redis);
  const held = holdBack(site, numbered(4));
  const crawling = crawl({ redis: redis.url });
  await held.requested;
  await nearbyWorker(redis);
  leaving.child.kill('SIGTERM');
  await leaving.printed(/Finishing open pages/);
  held.open();

  expect(await crawling).toMatchObject({ indexed: 5 });
  expect(pageRequests(site)).toHaveLength(4);
  expect(await leaving.finished).toMatchObject({ code: 143 });
});

test.for(['SIGINT', 'SIGKILL'] as const)('after a crawl gets %s, its worker lets go of all', async (signal) => {
  const dropped = gate();
  const site = await serve({ '/': (req) => req.socket.on('close', dropped.open) });
  const redis = await startRedis();
  const worker = await nearbyWorker(redis);
  const running = startCli([site.origin, '--no-meili', '--redis', redis.url, '--timeout', '10m']);
  await site.requested(({ path }) => path === '/');

  // Should the worker die too, the keys go by themselves.
  const keys = await redis.keys();
  expect(keys.length).toBeGreaterThan(0);
  const lasting = (): Promise<unknown[]> =>
    redis.use(async (client) => {
      const lifetimes = await Promise.all(keys.map((key) => client.ttl(key)));
      return keys.filter((_, index) => lifetimes[index] === -1);
    });
  await expect.poll(lasting, { timeout: 30_000 }).toEqual([]);

  expect(await running.kill(signal)).toMatchObject(signal === 'SIGINT' ? { code: 130 } : { signal });
  await Promise.all([dropped.opened, worker.log.seen(/Left crawl/)]);
  expect(await redis.keys()).toEqual([]);
});

test('a worker of another version is named and gets no page', async () => {
  const [root, copy] = [fileURLToPath(new URL('../..', import.meta.url)), tempDir()];
  cpSync(join(root, 'dist'), join(copy, 'dist'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }));
  const { site, crawl } = await subject(star(0));
  const [redis, notices] = [await startRedis(), new Lines()];
  const worker = startNode(join(copy, 'dist/cli/main.js'), ['worker', '--redis', redis.url]);
  await worker.printed(/is ready/);

  await expect(crawl({ redis: redis.url, waitForWorkers: '0', onEvent: notices.onEvent })).rejects.toThrow(/No worker/);
  expect(notices.all.join('\n')).toMatch(/is not used: it runs render-crawl 99\.0\.0/);
  await worker.printed(/A crawl is not served/);
  expect(site.hits('/')).toBe(0);
});

test('a worker whose browser does not start quits, and its page goes to another', async () => {
  const { crawl } = await subject(star(0), { render: 'always' });
  const redis = await startRedis();
  const broken = await startWorker(redis, '--browser-path', process.execPath);
  const crawling = crawl({ redis: redis.url });
  expect(await broken.finished).toMatchObject({ code: 3, stderr: expect.stringMatching(/did not start/) });
  await nearbyWorker(redis);
  expect(await crawling).toMatchObject({ indexed: 1, failures: [] });
});

test('a Redis that cannot be used gets one sentence, without the password', async () => {
  const { crawl, site } = await subject(star(0));
  const { port } = new URL((await startRedis({ password: 'hunter1' })).url);
  const closed = await freePort();
  const cases = {
    [`redis://:hunter2@127.0.0.1:${port}`]: /^Redis at \S+ refused the user name or the password\.$/,
    [`127.0.0.1:${port}`]: /^Redis at \S+ wants a password/,
    [`redis://:hunter1@127.0.0.1:${port}/99`]: /^Redis at \S+ refused a command \(ERR DB index is out of range\)\.$/,
    [`redis://:hunter2@127.0.0.1:${closed}`]: /^Redis at \S+ cannot be reached \(connection refused\)\.$/,
    [`redis://:hunter/2@127.0.0.1:${port}`]: /^redis must be a URL such as/,
    [`http://:hunter2@127.0.0.1:${port}`]: /^redis must be a URL such as/,
  };
  for (const [redis, sentence] of Object.entries(cases)) {
    const { message } = await crawl({ redis }).then(
      () => new Error('it ran'),
      (error: Error) => error,
    );
    expect(message).toMatch(sentence);
    expect(message).not.toContain('hunter');
  }
  expect(site.requests).toEqual([]);

  const env = { RENDER_CRAWL_REDIS_PASSWORD: 'hunter2' };
  expect(await runCli(['worker', '--redis', `127.0.0.1:${port}`], { env })).toMatchObject({
    code: 3,
    stderr: `Error: Redis at 127.0.0.1:${port} refused the user name or the password.\n`,
  });
});
