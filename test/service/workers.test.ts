import { expect, test } from 'vitest';
import { startRedis } from '../support/redis.ts';
import { app, page, serve } from '../support/site.ts';
import { nearbyWorker } from '../workers/fleet.ts';
import { manifest, startApi } from './api.ts';

test("a job waits for a worker on the server's Redis, has it load the pages, and publishes them", async () => {
  const redis = await startRedis({ password: 'a-redis-password' });
  const site = await serve({
    '/': page('Home', { links: ['/app'] }),
    '/app': app('App', 'main.textContent = "A zeppelin rises."'),
  });
  const api = await startApi({ redis: redis.url });
  const { id } = await api.run(manifest(site.origin, { fetcher: { client: { kind: 'browser' } } }));
  await api.until(id, 'running');

  const worker = await nearbyWorker(redis);
  expect(await api.until(id, 'succeeded')).toMatchObject({ counts: { indexed: 2 } });
  expect(worker.visited).toEqual(expect.arrayContaining([site.url(), site.url('/app')]));
  expect(await api.done('GET', '/api/search?q=zeppelin')).toMatchObject({ hits: [{ url: site.url('/app') }] });
  expect(JSON.stringify([api.logged, await api.done('GET', `/v1/runs/${id}/logs`)])).not.toContain('a-redis-password');
});
