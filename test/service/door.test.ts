import { expect, onTestFinished, test, vi } from 'vitest';
import { createServing } from '../../src/job/create-serving.ts';
import { LIBRARY } from '../../src/job/front-end.ts';
import { createApp } from '../../src/server/app.ts';
import { policyFor } from '../../src/server/server.ts';
import { createLog } from '../../src/service/log.ts';
import { Service } from '../../src/service/service.ts';
import { tempDir } from '../support/temp.ts';
import { manifest, startApi } from './api.ts';

const TOKEN = 'a-token-of-this-test-0123';
const JSON_TYPE = { 'content-type': 'application/json' };

/** As on an address that others can reach, but without a socket. */
function exposedApp(token = TOKEN) {
  const serving = createServing({ dataDir: tempDir(), token }, LIBRARY);
  const logged: string[] = [];
  const log = createLog('debug', { write: (line) => logged.push(line) });
  const service = new Service(policyFor(serving, true), log);
  onTestFinished(() => service.close());
  const app = createApp({ ...serving, service, loopbackOnly: false, log });
  const ask = async (path: string, init?: RequestInit) => app.request(`http://crawler.example${path}`, init);
  return { app, ask, logged };
}

test('beyond loopback a server needs a token, and keeps jobs off private addresses unless told', () => {
  expect(() => policyFor(createServing({ host: '0.0.0.0' }, LIBRARY), true)).toThrow(/needs a token/);
  const serving = createServing({}, { ...LIBRARY, env: { RENDER_CRAWL_TOKEN: TOKEN } });
  expect(policyFor(serving, true).publicOnly).toBe(true);
  expect(policyFor({ ...serving, allowPrivate: true }, true).publicOnly).toBe(false);
  expect(policyFor(serving, false).publicOnly).toBe(false);
  for (const token of ['', 'hunter2'])
    expect(() => createServing({ token }, LIBRARY)).toThrow(/^token must be 16(?!.*hunter2)/);
});

test('with a token, every route but the health check, the scripts and the sign-in needs it', async () => {
  const { app, ask, logged } = exposedApp();
  const routes = app.routes.filter(({ method }) => method !== 'ALL');
  const open = new Set<string>();
  for (const { method, path } of routes) {
    const url = `${path.replace(/:file.*/, 'jobs.js').replace(/:\w+/g, TOKEN)}?token=${TOKEN}`;
    for (const authorization of ['', `Bearer ${TOKEN}x`, `Basic ${TOKEN}`]) {
      if ((await ask(url, { method, headers: { authorization } })).status !== 401) open.add(url.replace(/\?.*/, ''));
    }
  }
  expect([...open]).toEqual(['/search-box.js', '/healthz', '/assets/jobs.js', '/sign-in', '/sign-out']);
  for (const path of ['/', '/map', '/jobs', '/api/search?q=a', '/api/map/pages', '/metrics', '/v1/jobs']) {
    expect((await ask(path, { headers: { authorization: `bearer ${TOKEN}` } })).status, path).toBe(200);
  }
  expect(logged.length).toBeGreaterThan(routes.length);
  expect(logged.join()).not.toContain(TOKEN);
});

test('a browser trades the token for a cookie, which ends with time and with the token', async () => {
  const { ask } = exposedApp();
  const signIn = (token: unknown) =>
    ask('/sign-in', { method: 'POST', headers: JSON_TYPE, body: JSON.stringify({ token }) });
  for (const wrong of ['wrong', null]) expect((await signIn(wrong)).status).toBe(401);
  const header = (await signIn(TOKEN)).headers.get('set-cookie') ?? '';
  expect(header).toMatch(/HttpOnly; SameSite=Lax/);
  expect(header).not.toContain(TOKEN);

  const cookie = header.replace(/;.*/, '');
  expect((await ask('/v1/jobs', { headers: { cookie } })).status).toBe(200);
  expect((await ask('/v1/jobs', { headers: { cookie: cookie.replace('=', '=1') } })).status).toBe(401);
  expect((await ask('/v1/jobs', { headers: { cookie, origin: 'http://crawler.example:81' } })).status).toBe(403);
  expect((await exposedApp(`${TOKEN}-new`).ask('/v1/jobs', { headers: { cookie } })).status).toBe(401);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await ask('/v1/jobs', { headers: { cookie } })).status).toBe(401);
});

test.for(['x-forwarded-for', 'forwarded', 'x-real-ip'])(
  'without a token, a request with %s is refused',
  async (name) => {
    const { origin } = await startApi();
    const answer = await fetch(`${origin}/v1/jobs`, { headers: { [name]: '203.0.113.7' } });
    expect([answer.status, await answer.json()]).toEqual([403, { error: expect.stringMatching(/proxy.*token/) }]);
  },
);

test("on loopback, a request from another site's page is refused", async () => {
  const api = await startApi();
  const body = JSON.stringify(manifest(api.origin));
  const cases: [Record<string, string>, number][] = [
    [{ ...JSON_TYPE, origin: 'https://other.example' }, 403],
    [{ ...JSON_TYPE, origin: 'http://127.0.0.1:1' }, 403],
    [{ ...JSON_TYPE, origin: 'null' }, 403],
    [{ ...JSON_TYPE, 'sec-fetch-site': 'same-site' }, 403],
    [{ ...JSON_TYPE, 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, 403],
    [{ 'content-type': 'text/plain; application/json' }, 415],
    [{ 'content-type': 'application/x-www-form-urlencoded' }, 415],
    [{ ...JSON_TYPE, origin: api.origin }, 201],
  ];
  for (const [headers, status] of cases) {
    expect(
      (await fetch(`${api.origin}/v1/jobs`, { method: 'POST', headers, body })).status,
      JSON.stringify(headers),
    ).toBe(status);
  }
  expect(await api.done('GET', '/v1/jobs')).toMatchObject({ jobs: { length: 1 } });
  expect((await fetch(`${api.origin}/api/search`, { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403);
});
