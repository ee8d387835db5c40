import { expect, onTestFinished, test, vi } from 'vitest';
import { SERVICE_LIMITS } from '../../src/service/limits.ts';
import type { Trigger } from '../../src/service/schemas.ts';
import { hang, page, serve } from '../support/site.ts';
import { manifest, startApi } from './api.ts';

const cron = (expression: string, timezone?: string) => ({ kind: 'cron', params: { expression, timezone } });
const interval = (every: string) => ({ kind: 'interval', params: { every } });

function setClock(time: string): void {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => void vi.useRealTimers());
}

async function firstRun(api: Awaited<ReturnType<typeof startApi>>, jobId: string, count = 1): Promise<string> {
  await vi.waitUntil(async () => (await api.runsOf(jobId)).length >= count, 60_000);
  return (await api.runsOf(jobId))[0]?.id ?? '';
}

test('cron follows its time zone, and the times that downtime has missed fire once', async () => {
  setClock('2030-03-29T12:00:00Z');
  const [site, before] = [await serve({ '/': page('Home') }), await startApi()];
  const { id } = await before.createJob(manifest(site.url()));
  const trigger = await before.done<Trigger>('POST', `/v1/jobs/${id}/triggers`, cron('0 5 * * *', 'Europe/Berlin'));
  await before.done('POST', `/v1/jobs/${id}/triggers`, cron('0 6 * * *'));
  expect(trigger.next_run_at).toBe('2030-03-30T04:00:00.000Z');
  await before.close();

  setClock('2030-04-10T12:00:00Z');
  const after = await startApi({ dataDir: before.dataDir });
  await after.until(await firstRun(after, id), 'succeeded');
  expect(await after.runsOf(id)).toMatchObject([{ trigger_id: trigger.id }]);
  // Summer time has begun.
  expect(await after.done('GET', `/v1/jobs/${id}`)).toMatchObject({ next_run_at: '2030-04-11T03:00:00.000Z' });
});

test('an interval counts from the end of the last run', async () => {
  const [site, api] = [await serve({ '/': hang() }), await startApi()];
  const { id } = await api.createJob(manifest(site.url()));
  const trigger = await api.done<Trigger>('POST', `/v1/jobs/${id}/triggers`, interval('2h'));
  const read = () => api.call<Trigger>('GET', `/v1/jobs/${id}/triggers/${trigger.id}`);
  const runId = await firstRun(api, id);
  expect((await read()).body.next_run_at).toBeNull();

  const { ended_at } = await api.done<{ ended_at: string }>('POST', `/v1/runs/${runId}/stop`);
  expect(Date.parse((await read()).body.next_run_at ?? '') - Date.parse(ended_at)).toBe(2 * 3_600_000);
  await api.done('DELETE', `/v1/jobs/${id}/triggers/${trigger.id}`);
  expect((await read()).status).toBe(404);
});

test('a triggered run requests only the pages that are due, and keeps the others', async () => {
  setClock('2030-01-01T12:00:00Z');
  const site = await serve({ '/': page('Home', { links: ['/a'] }), '/a': page('A') });
  const first = await startApi();
  const { id } = await first.createJob(manifest(site.url()));
  await first.done('POST', `/v1/jobs/${id}/triggers`, interval('1h'));
  await first.until(await firstRun(first, id), 'succeeded');
  await first.close();

  setClock('2030-01-01T14:00:00Z');
  site.requests.length = 0;
  const second = await startApi({ dataDir: first.dataDir });
  const { counts } = await second.until(await firstRun(second, id, 2), 'succeeded');
  expect(counts).toMatchObject({ indexed: 2, not_due: 1, removed: 0 });
  expect(['/', '/a'].map(site.hits)).toEqual([1, 0]);
  expect(await second.done('GET', '/metrics')).toContain('render_crawl_pages_total{outcome="indexed"} 1\n');
});

test('a trigger adds no run while its job has one', async () => {
  const [site, api] = [await serve({ '/': hang() }), await startApi()];
  const { job_id } = await api.run(manifest(site.url()));
  await api.done('POST', `/v1/jobs/${job_id}/triggers`, cron('* * * * * *'));
  await vi.waitUntil(() => api.logged.some((line) => line.includes('trigger is skipped')), 60_000);
  expect(await api.runsOf(job_id)).toHaveLength(1);
});

test('a wrong trigger is a 400 that names the field, and a job has only so many', async () => {
  const [site, api] = [await serve({}), await startApi()];
  const path = `/v1/jobs/${(await api.createJob(manifest(site.url()))).id}/triggers`;
  const cases: [unknown, string][] = [
    [cron('every day'), 'params.expression'],
    [cron('0 0 31 2 *'), 'params.expression'],
    [cron('2099-01-01T00:00:00'), 'params.expression'],
    [cron('0 3 * * *', 'Mars/Olympus'), 'params.timezone'],
    [interval('30'), 'params.every'],
    [interval('0'), 'params.every'],
    [{ kind: 'interval', params: { evry: '1h' } }, 'params.evry'],
    [{ kind: 'interval' }, 'params'],
    [{ kind: 'daily' }, 'kind'],
  ];
  for (const [body, field] of cases) {
    expect(await api.call('POST', path, body)).toEqual({
      status: 400,
      body: { field, error: expect.stringMatching(new RegExp(`^${field} (must|is not known)`)) },
    });
  }
  for (let count = 0; count < SERVICE_LIMITS.triggersPerJob; count++) await api.done('POST', path, cron('0 0 29 2 *'));
  expect((await api.call('POST', path, cron('0 0 29 2 *'))).status).toBe(409);
});
