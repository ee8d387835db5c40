import { expect, it } from 'vitest';
import type { DiscoverContext } from '../../src/discover/context.ts';
import { fetchRobots, type RobotsAnswer } from '../../src/discover/fetch-robots.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { hang, hangUp, inTurn, type Route, redirect, send, serve, status, text } from '../support/site.ts';
import { discoverContext } from './context.ts';

const RULES = 'User-agent: *\nDisallow: /café\n';

async function answerTo(route: Route, overrides?: Partial<DiscoverContext>): Promise<RobotsAnswer> {
  const site = await serve({ '/robots.txt': route });
  return fetchRobots(site.origin, discoverContext(overrides));
}

it.each<[string, Route]>([
  ['served as HTML', RULES],
  ['in UTF-16', send(200, 'text/plain', Buffer.from(`\uFEFF${RULES}`, 'utf16le'))],
  ['after a 503', inTurn(status(503, { 'retry-after': '0' }), text(RULES))],
  ['up to the last whole line within the limit', text(`${RULES}Allow: /${'a'.repeat(LIMITS.robotsBytes)}`)],
])('reads rules %s', async (_name, route) => {
  expect(await answerTo(route)).toEqual({ kind: 'rules', text: RULES });
});

it.each<[string, Route]>([
  ['a 404', status(404)],
  ['a 403', status(403)],
  ['an HTML shell', `\n<!DOCTYPE html><pre>\n${RULES}</pre>`],
  ['endless redirects', redirect('/robots.txt')],
])('takes %s for no rules', async (_name, route) => {
  expect(await answerTo(route)).toEqual({ kind: 'rules', text: '' });
});

it.each<[string, Route]>([
  ['HTTP 500', status(500)],
  ['HTTP 429', status(429)],
  ['connection closed early', hangUp()],
])('gives up after retrying: %s', async (reason, route) => {
  const site = await serve({ '*': route });
  expect(await fetchRobots(site.origin, discoverContext({ maxRetries: 2 }))).toEqual({ kind: 'unreachable', reason });
  expect(site.requests).toHaveLength(3);
});

it.each<[string, Route]>([
  ['never answers', hang()],
  ['stalls in the body', (_req, res) => res.write(RULES)],
])('gives up on a server that %s', async (_name, route) => {
  expect(await answerTo(route, { timeoutMs: 100, maxRetries: 0 })).toEqual({
    kind: 'unreachable',
    reason: 'timed out',
  });
});

it('follows a redirect to another origin, with the headers for that origin', async () => {
  const other = await serve({ '/rules': text(RULES) });
  const answer = await answerTo(redirect(other.url('/rules')), { headersFor: (url) => ({ 'x-for': url }) });
  expect(answer).toEqual({ kind: 'rules', text: RULES });
  expect(other.requests[0]?.headers['x-for']).toBe(other.url('/rules'));
});

it('rejects when it is aborted', async () => {
  const stop = new AbortController();
  await expect(answerTo(() => stop.abort(new Error('stop')), { signal: stop.signal })).rejects.toThrow('stop');
});
