import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { pathOf, star } from '../crawl/harness.ts';
import { hang, hangUp, inTurn, page, type Route, redirect, serve, status } from '../support/site.ts';
import { part, piped } from './piped.ts';

interface Post {
  headers: IncomingHttpHeaders;
  body: string;
  /** `+/path` for a page and `-/path` for a removal. */
  changes: string[];
}

async function receiver(params: object = {}) {
  const posts: Post[] = [];
  const state: { answer: Route } = { answer: status(200) };
  const server = await serve({
    async '/hook'(req) {
      const body = await text(req);
      const { pages, removed } = JSON.parse(body) as Record<'pages' | 'removed', { url: string }[]>;
      const changes = [...pages.map(({ url }) => `+${pathOf(url)}`), ...removed.map(({ url }) => `-${pathOf(url)}`)];
      posts.push({ headers: req.headers, body, changes });
      return state.answer;
    },
  });
  const pipelines = [{ actions: [part('webhook', { url: server.url('/hook?token=hunter2'), ...params })] }];
  return { posts, state, pipelines, taken: () => posts.splice(0).map(({ changes }) => changes) };
}

test('it posts what changed in signed batches, with its own headers and none of the site', async () => {
  const { site, run } = await piped(star(2));
  const hook = await receiver({ batch_size: 2, secret: 'shh', headers: { 'X-Key': 'hook' } });
  await run(hook.pipelines, { credentials: { [site.origin]: { authorization: 'Bearer site' } } });

  for (const { headers, body } of hook.posts) {
    const hmac = createHmac('sha256', 'shh').update(`${String(headers['x-render-crawl-timestamp'])}.${body}`);
    expect(headers['x-render-crawl-signature']).toBe(`sha256=${hmac.digest('hex')}`);
    expect([headers['x-key'], headers.authorization]).toEqual(['hook', undefined]);
  }
  expect(site.requests.filter(({ headers }) => 'x-key' in headers)).toEqual([]);
  expect(hook.taken()).toEqual([['+/', '+/p1'], ['+/p2']]);

  await run(hook.pipelines);
  expect(hook.taken()).toEqual([]);
  Object.assign(site.routes, { '/p1': status(410), '/p2': page('Two') });
  expect((await run(hook.pipelines)).deliveries).toMatchObject([{ pages: 2, written: 1, removed: 1, unchanged: 1 }]);
  expect(hook.taken()).toEqual([['+/p2', '-/p1']]);
});

test('a busy receiver is asked again, under the same id', async () => {
  const { run } = await piped(star(0));
  const hook = await receiver();
  hook.state.answer = inTurn(hangUp(), status(429, { 'retry-after': '0' }), status(200));
  expect((await run(hook.pipelines)).problem).toBeUndefined();
  expect(hook.posts).toHaveLength(3);
  expect(new Set(hook.posts.map(({ headers }) => headers['x-render-crawl-delivery'])).size).toBe(1);
});

test('the next run makes up for a failure, also for a page that may have arrived and is gone since', async () => {
  const { site, run } = await piped(star(2));
  const hook = await receiver({ batch_size: 1, max_retries: 0 });
  hook.state.answer = inTurn(status(200), status(500), status(200));
  const failed = await run(hook.pipelines);
  expect(failed).toMatchObject({ status: 'published', problem: expect.stringContaining('HTTP 500') });
  expect(JSON.stringify(failed)).not.toContain('hunter2');
  expect(hook.taken()).toEqual([['+/'], ['+/p1']]);

  site.routes['/p1'] = status(404);
  await run(hook.pipelines);
  expect(hook.taken()).toEqual([['+/p2'], ['-/p1']]);
});

test('a redirect is neither followed nor tried again', async () => {
  const { run } = await piped(star(0));
  const [hook, elsewhere] = [await receiver(), await serve({})];
  hook.state.answer = redirect(elsewhere.url(), 307);
  expect((await run(hook.pipelines)).problem).toContain('redirects are not followed');
  expect([hook.posts.length, elsewhere.requests.length]).toEqual([1, 0]);
});

test('a receiver that never answers times out', async () => {
  const { run } = await piped(star(0));
  const hook = await receiver({ timeout: '1s', max_retries: 0 });
  hook.state.answer = hang();
  expect((await run(hook.pipelines)).problem).toContain('timed out');
});

test('a condition that stops matching does not empty the receiver', async () => {
  const { run } = await piped(star(11));
  const hook = await receiver();
  await run(hook.pipelines);
  const narrowed = hook.pipelines.map((pipeline) => ({ ...pipeline, steps: [part('condition', { text: 'Home' })] }));
  expect((await run(narrowed)).problem).toContain('11 of the 12 pages');
  expect((await run(narrowed, { forcePrune: true })).deliveries).toMatchObject([{ removed: 11 }]);
});
