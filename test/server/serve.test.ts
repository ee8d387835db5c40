import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import type { Indexes } from '../../src/search/search.ts';
import { connect, destinationOf, documentAt, openStore, publish, SITE } from '../publish/documents.ts';
import { startApi } from '../service/api.ts';
import { runCli, startCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { tempDir } from '../support/temp.ts';

async function serve(indexes: Indexes): Promise<string> {
  return (await startApi(indexes)).origin;
}

async function ask(url: string): Promise<{ status: number; body: unknown }> {
  const response = await fetch(url);
  return { status: response.status, body: await response.json() };
}

test('it answers before any crawl, creates nothing, and then finds what is published', async () => {
  const dataDir = join(tempDir(), 'data');
  const origin = await serve({ dataDir });
  expect(await ask(`${origin}/api/search?q=text`)).toMatchObject({ status: 200, body: { hits: [], total: 0 } });
  expect(await ask(`${origin}/api/search/index`)).toMatchObject({ status: 200, body: { isEmpty: true } });
  expect((await ask(`${origin}/v1/jobs`)).body).toEqual({ jobs: [], next: null });
  for (const path of ['/metrics', '/healthz', '/jobs']) expect((await fetch(origin + path)).status).toBe(200);
  expect(existsSync(dataDir)).toBe(false);

  await publish(embeddedTarget(openStore(dataDir)), [documentAt('/a'), documentAt('/b')]);
  expect((await ask(`${origin}/api/search?q=text&limit=1&page=2&lang=en&site=`)).body).toMatchObject({
    hits: [{ url: `${SITE}/b` }],
    total: 2,
    page: 2,
    limit: 1,
  });
  for (const query of ['', '?q', '?q=%', '?q=%ED%A0%BD%00', '?q=NEAR(', `?q=${'a'.repeat(8000)}`]) {
    expect((await ask(`${origin}/api/search${query}`)).status, query).toBe(200);
  }
});

test('a bad number, a wrong address and a damaged store each get a sentence', async () => {
  const dataDir = tempDir();
  writeFileSync(join(dataDir, 'index.db'), 'not a database '.repeat(100));
  const origin = await serve({ dataDir });
  for (const [path, status, error] of [
    ['/api/search?q=a&limit=101', 400, '"limit" must be a whole number from 1 to 100.'],
    ['/api/search?q=a&page=-1', 400, '"page" must be a whole number from 1 to 100.'],
    ['/assets/..%2Findex.js', 404, 'There is nothing at this address.'],
    ['/api/search?q=a', 503, expect.stringContaining('is damaged')],
  ]) {
    expect(await ask(origin + path)).toEqual({ status, body: { error } });
  }
});

test('it searches Meilisearch, says when that is down, and never shows the key', async () => {
  const meili = await startMeili();
  const url = `${await serve({ dataDir: tempDir(), meili: destinationOf(meili) })}/api/search?q=text`;
  const before = await ask(url);
  await publish(await connect(meili), [documentAt('/a')]);
  const filled = await ask(url);
  await meili.kill();
  const answers = [before, filled, await ask(url)];
  expect(answers).toMatchObject([
    { status: 200, body: { hits: [] } },
    { status: 200, body: { hits: [{ url: `${SITE}/a` }] } },
    { status: 503, body: { error: expect.stringContaining('cannot be reached') } },
  ]);
  expect(JSON.stringify(answers)).not.toContain(meili.key);
});

test('on loopback it refuses a foreign Host, and its page may load only its own files', async () => {
  const origin = await serve({ dataDir: tempDir() });
  const statuses = { 'localhost:1': 200, '[::1]': 200, 'docs.example': 403, '127.0.0.1.example': 403 };
  for (const [host, status] of Object.entries(statuses)) {
    const [response] = (await once(get(origin, { headers: { host } }), 'response')) as [IncomingMessage];
    expect(response.resume().statusCode, host).toBe(status);
    expect(response.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  }
});

test('the command prints its address, refuses a port that is taken or impossible, and stops at a signal', async () => {
  const server = startCli(['serve', '--port', '0', '--no-meili']);
  const [, port = ''] = await server.printed(/http:\/\/127\.0\.0\.1:(\d+)\//);
  expect(await runCli(['serve', '--port', port, '--no-meili'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the port is in use'),
  });
  expect(await runCli(['serve', '--port', '70000', '--no-meili'])).toMatchObject({
    code: 2,
    stderr: 'Error: --port must be a whole number from 0 to 65535, not 70000.\n',
  });
  expect((await server.kill('SIGTERM')).code).toBe(143);
});
