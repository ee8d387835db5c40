import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVICE_LIMITS } from '../../src/service/limits.ts';
import type { JobSummary, Run, ServedJob } from '../../src/service/schemas.ts';
import { lockSites } from '../../src/store/locks.ts';
import { hang, page, serve, status } from '../support/site.ts';
import { manifest, startApi } from './api.ts';

test('a posted job runs at once, and its run has counts, pages, a log, events and metrics', async () => {
  const links = ['/a', '/copy/of/a', '/gone', '/broken'];
  const site = await serve({
    '/': page('Home', { links }),
    '/a': page('A'),
    '/copy/of/a': page('A'),
    '/broken': status(500),
  });
  const api = await startApi();
  const created = await api.call<ServedJob>('POST', '/v1/jobs?create_run=true', manifest(site.url()));
  expect(created).toMatchObject({ status: 201, body: { name: 'docs', last_run: { status: 'queued' } } });
  const id = created.body.last_run?.id ?? '';

  expect(await api.until(id, 'succeeded')).toMatchObject({
    reason: 'The crawl is complete.',
    counts: { visited: 5, queued: 0, failed: 1, indexed: 2, removed: 0 },
    complete: true,
    attempts: 1,
  });
  const pages = async (query: string) =>
    api.done<{ pages: unknown[]; next: string }>('GET', `/v1/runs/${id}/pages?${query}`);
  expect((await pages('outcome=failed')).pages).toMatchObject([
    { url: site.url('/broken'), reason: 'HTTP 500 Internal Server Error' },
  ]);
  expect((await pages('outcome=skipped')).pages).toMatchObject([{ url: site.url('/copy/of/a'), path: 'plain' }]);
  const first = await pages('limit=3');
  expect([first.pages.length, await pages(`cursor=${first.next}`)]).toMatchObject([
    3,
    { pages: { length: 2 }, next: null },
  ]);
  expect(JSON.stringify(await api.done('GET', `/v1/runs/${id}/logs`))).toMatch(
    /Run queued.*embedded index.*Run succeeded/,
  );

  const ids: string[] = [];
  for await (const event of api.events(id)) if (event.id) ids.push(event.id);
  const rest: string[] = [];
  for await (const { event } of api.events(id, { 'last-event-id': ids.at(-2) })) rest.push(event);
  expect(rest).toEqual(['log', 'run']);
  const afterAll = await fetch(`${api.origin}/v1/runs/${id}/events`, {
    headers: { 'last-event-id': ids.at(-1) ?? '' },
  });
  expect(afterAll.status).toBe(204);

  expect(await api.done('GET', '/api/search?q=home')).toMatchObject({ hits: [{ url: site.url() }] });
  const metrics = await api.done<string>('GET', '/metrics');
  expect(metrics).toContain('render_crawl_runs_ended_total{status="succeeded"} 1\n');
  expect(metrics).toContain('render_crawl_pages_total{outcome="failed"} 1\n');
  expect(api.logged.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'info', run_id: id, status: 'succeeded', indexed: 2 }),
  );
});

test('a run that indexes nothing fails, and says why', async () => {
  const [site, api] = [await serve({ '/': status(403) }), await startApi()];
  const { id } = await api.run(manifest(site.url()));
  expect((await api.until(id, 'failed')).reason).toMatch(/^No page could be indexed.*HTTP 403/);
  expect((await api.call('POST', `/v1/runs/${id}/resume`)).status).toBe(409);
  expect((await api.call('POST', `/v1/runs/${id}/stop`)).status).toBe(409);
});

test('jobs are listed in pages and by label, replaced and deleted', async () => {
  const [site, api] = [await serve({}), await startApi()];
  const create = (name: string, labels: object) => api.createJob({ ...manifest(site.url()), name, labels });
  const a = await create('a', { team: 'web', env: 'prod' });
  await create('b', { team: 'web' });
  await create('c', { team: 'data', env: 'test' });
  const list = async (query: string) => {
    const { jobs, next } = await api.done<{ jobs: JobSummary[]; next: string | null }>('GET', `/v1/jobs?${query}`);
    return { names: jobs.map(({ name }) => name).join(''), next };
  };
  const first = await list('limit=2');
  expect([first.names, await list(`limit=2&cursor=${first.next}`)]).toEqual(['cb', { names: 'a', next: null }]);
  expect((await list('label=team=web')).names).toBe('ba');
  expect((await list('label=team=web&label=env')).names).toBe('a');

  const read = await api.done<ServedJob>('GET', `/v1/jobs/${a.id}`);
  expect(await api.done('PUT', `/v1/jobs/${a.id}`, { ...read, name: 'z' })).toMatchObject({
    id: a.id,
    config: a.config,
  });
  expect((await list('')).names).toBe('cbz');
  expect(await api.call('PATCH', `/v1/jobs/${a.id}`, {})).toEqual({
    status: 405,
    body: { error: 'This address takes only GET, PUT, DELETE.' },
  });
  expect((await api.call('DELETE', `/v1/jobs/${a.id}`)).status).toBe(204);
  for (const path of ['', '/runs', '/triggers']) {
    expect(await api.call('GET', `/v1/jobs/${a.id}${path}`)).toEqual({
      status: 404,
      body: { error: 'There is no such job.' },
    });
  }
});

test('a paused run holds its job, and goes on where it was with the manifest that it started with', async () => {
  const site = await serve({ '/': page('Home', { links: ['/a', '/slow'] }), '/a': page('A'), '/slow': hang() });
  const api = await startApi();
  const { id, job_id } = await api.run(manifest(site.url()));
  const second = await api.startRun(job_id);
  await api.until(id, ({ counts }) => counts.visited === 2);
  expect(await api.done('POST', `/v1/runs/${id}/pause`)).toMatchObject({ status: 'paused' });

  // Another job crawls the same seeds meanwhile.
  site.routes['/slow'] = page('Slow');
  await api.until((await api.run(manifest(site.url()))).id, 'succeeded');
  expect(await api.runsOf(job_id)).toMatchObject([
    { id: second.id, status: 'queued' },
    { id, status: 'paused' },
  ]);
  await api.done('POST', `/v1/runs/${second.id}/stop`);

  await api.done('PUT', `/v1/jobs/${job_id}`, manifest(site.url('/elsewhere')));
  site.requests.length = 0;
  await api.done('POST', `/v1/runs/${id}/resume`);
  expect(await api.until(id, 'succeeded')).toMatchObject({ attempts: 2, counts: { indexed: 3 } });
  expect(['/a', '/slow', '/elsewhere'].map(site.hits)).toEqual([0, 1, 0]);
});

test('a run that is stopped, or whose job is deleted, publishes nothing and leaves nothing', async () => {
  const [site, api] = [await serve({ '/': page('Home', { links: ['/slow'] }), '/slow': hang() }), await startApi()];
  const { id, job_id } = await api.run(manifest(site.url()));
  const second = await api.startRun(job_id);
  await api.until(id, ({ counts }) => counts.visited === 1);
  expect(await api.done('POST', `/v1/runs/${id}/stop`)).toMatchObject({
    status: 'stopped',
    ended_at: expect.any(String),
  });

  await api.until(second.id, ({ counts }) => counts.visited === 1);
  await api.done('DELETE', `/v1/jobs/${job_id}`);
  expect((await api.call('GET', `/v1/runs/${second.id}`)).status).toBe(404);
  expect(await api.done('GET', '/api/search?q=home')).toMatchObject({ hits: [] });
  expect(readdirSync(join(api.dataDir, 'runs'))).toEqual([]);
  lockSites(api.dataDir, [site.origin]).release();
});

test('jobs of one site wait for each other and for a crawl from outside, while another site goes ahead', async () => {
  const [site, other, api] = [
    await serve({ '/': page('Home') }),
    await serve({ '/': page('Other') }),
    await startApi(),
  ];
  const lock = lockSites(api.dataDir, [site.origin]);
  const runs = [await api.run(manifest(site.url())), await api.run(manifest(site.url()))];
  await api.until((await api.run(manifest(other.url()))).id, 'succeeded');
  for (const { id } of runs) {
    expect(await api.done('GET', `/v1/runs/${id}`)).toMatchObject({
      status: 'queued',
      reason: expect.stringMatching(/same site/),
    });
  }
  lock.release();
  const [first, second] = await Promise.all(runs.map(({ id }) => api.until(id, 'succeeded')));
  expect([first?.attempts, second?.attempts]).toEqual([1, 1]);
  expect(Date.parse(second?.started_at ?? '')).toBeGreaterThanOrEqual(Date.parse(first?.ended_at ?? ''));
});

test('the queue is bounded, a job whose run does not fit is not made, and old runs are dropped', async () => {
  const [site, other, api] = [await serve({ '/': hang() }), await serve({}), await startApi({ maxRuns: 1 })];
  await api.until((await api.run(manifest(site.url()))).id, 'running');
  const job = await api.createJob(manifest(other.url()));
  const runs: Run[] = [];
  while (runs.length < SERVICE_LIMITS.queuedRuns) runs.push(await api.startRun(job.id));
  expect((await api.call('POST', `/v1/jobs/${job.id}/runs`)).status).toBe(429);
  expect((await api.call('POST', '/v1/jobs?create_run=true', manifest(other.url()))).status).toBe(429);
  expect(await api.done('GET', '/v1/jobs')).toMatchObject({ jobs: { length: 2 } });

  for (const { id } of runs) await api.done('POST', `/v1/runs/${id}/stop`);
  const kept = runs.slice(-SERVICE_LIMITS.endedRunsPerJob).reverse();
  expect((await api.runsOf(job.id)).map(({ id }) => id)).toEqual(kept.map(({ id }) => id));
  expect(other.requests).toEqual([]);
});

test('a bad request is a 400 that names the field, and creates nothing', async () => {
  const [site, api] = [await serve({}), await startApi()];
  const cases: [string, string, unknown, string | undefined][] = [
    ['POST', '/v1/jobs', manifest(site.url(), { ranker: { kind: 'bredth' } }), 'config.ranker.kind'],
    ['POST', '/v1/jobs', { config: manifest(site.url()).config }, 'name'],
    ['POST', '/v1/jobs', { ...manifest(site.url()), name: 'x'.repeat(201) }, 'name'],
    ['POST', '/v1/jobs', manifest(site.url(), { reading: { content: 'main[' } }), 'config.reading.content'],
    ['POST', '/v1/jobs', null, undefined],
    ['POST', '/v1/jobs?create_run=yes', manifest(site.url()), 'create_run'],
    ['POST', '/v1/jobs?createrun=true', manifest(site.url()), 'createrun'],
    ['GET', '/v1/jobs?limit=501', undefined, 'limit'],
    ['GET', '/v1/jobs?cursor=x', undefined, 'cursor'],
    ['GET', '/v1/jobs/x/runs?status=done', undefined, 'status'],
  ];
  for (const [method, path, body, field] of cases) {
    const { status, body: answer } = await api.call(method, path, body);
    expect([status, answer.field, answer.error]).toEqual([400, field, expect.stringContaining(field ?? 'manifest')]);
  }
  const post = async (body: string) =>
    (await fetch(`${api.origin}/v1/jobs`, { method: 'POST', headers: { 'content-type': 'application/json' }, body }))
      .status;
  expect(await post('{"name": ')).toBe(400);
  expect(await post(`${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toBe(400);
  expect(await post(' '.repeat(SERVICE_LIMITS.bodyBytes + 1))).toBe(413);
  expect(existsSync(api.dataDir)).toBe(false);
});
