import { expect, test } from 'vitest';
import { startCli } from '../support/cli.ts';
import { hang, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { clientOf, manifest, startApi } from './api.ts';

async function startServe(dataDir: string) {
  const running = startCli(['serve', '--port', '0', '--no-meili', '--data-dir', dataDir]);
  const [origin] = await running.printed(/http:\/\/127\.0\.0\.1:\d+(?=\/)/);
  return { ...clientOf(origin), kill: running.kill };
}

test.for(['SIGTERM', 'SIGHUP', 'SIGKILL'] as const)(
  'a run that %s cuts short goes on after a restart',
  async (signal) => {
    const site = await serve({ '/': page('Home', { links: ['/a', '/slow'] }), '/a': page('A'), '/slow': hang() });
    const dataDir = tempDir();
    const before = await startServe(dataDir);
    const { id, job_id } = await before.run(manifest(site.url()));
    const yearly = { kind: 'cron', params: { expression: '0 0 29 2 *' } };
    const trigger = await before.done('POST', `/v1/jobs/${job_id}/triggers`, yearly);
    await before.until(id, ({ counts }) => counts.visited === 2);
    const { stderr } = await before.kill(signal);
    expect(JSON.parse(stderr.split('\n')[0] ?? '')).toMatchObject({ method: 'POST', route: '/v1/jobs', status: 201 });

    site.routes['/slow'] = page('Slow');
    const after = await startServe(dataDir);
    expect(await after.until(id, 'succeeded')).toMatchObject({ attempts: 2, counts: { visited: 3, indexed: 3 } });
    expect(site.hits('/a')).toBe(1);
    expect(await after.done('GET', `/v1/jobs/${job_id}/triggers`)).toEqual({ triggers: [trigger] });
  },
);

test('a second server of a data directory says so, serves search, and takes over when the first ends', async () => {
  const [site, first] = [await serve({}), await startApi()];
  const job = await first.createJob(manifest(site.url()));
  const second = await startApi({ dataDir: first.dataDir });
  expect(second.logged.join()).toContain('Another server runs the jobs');
  expect((await second.call('GET', '/v1/jobs')).status).toBe(503);
  expect((await second.call('POST', '/v1/jobs', manifest(site.url()))).status).toBe(503);
  expect((await second.call('GET', '/api/search?q=a')).status).toBe(200);
  expect(await second.done('GET', '/metrics')).toContain('render_crawl_jobs_lock_held 0');

  await first.close();
  expect(await second.done('GET', '/v1/jobs')).toMatchObject({ jobs: [{ id: job.id }] });
});
