import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import { type Handler, linksTo, page, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { heldIn, subject } from './harness.ts';

const ID = /f00d[\da-f]{20}/;
const newId = (): string => `f00d${randomBytes(10).toString('hex')}`;
const TOPICS = ['/topic?t=1', '/topic?t=2', '/topic?t=3'];

type Carry = (path: string, id: string) => string;
const inQuery: Carry = (path, id) => `${path}${path.includes('?') ? '&' : '?'}besuch=${id}`;

/** Gives each new visitor an id, and shows its topics only to a request that has one. */
function board(carry: Carry): Handler {
  return ({ url = '' }) => {
    const given = ID.exec(url)?.[0];
    const id = given ?? newId();
    const topic = /[?&]t=(\d)/.exec(url)?.[1];
    if (url.includes('topic') && !given) return status(403);
    const body = `<p>About ${topic ?? 'the board'}. Ticket ${id}</p><p>${linksTo(['/', ...TOPICS].map((path) => carry(path, id)))}</p>`;
    return page(`Topic ${topic ?? 'list'}`, { body });
  };
}

function routesOf(carry: Carry): Record<string, Handler> {
  const handler = board(carry);
  const isPage = (url: string): boolean => url === '/' || url.includes('topic') || ID.test(url);
  return { '*': (request, response) => (isPage(request.url ?? '') ? handler(request, response) : status(404)) };
}

test.for<[string, Carry]>([
  ['a query', inQuery],
  ['the start of a query', (path, id) => path.replace(/\?|$/, `?s=${id}&`).replace(/&$/, '')],
  ['a parameter of the path', (path, id) => path.replace(/(?=\?|$)/, `;sitzung=${id}`)],
  ['a segment in brackets', (path, id) => `/(S(${id}))${path}`],
  ['a bare segment', (path, id) => `/${id}${path}`],
])('an id in %s stays out of documents, and is sent back', async ([, carry]) => {
  const { crawl } = await subject(routesOf(carry));
  const first = await crawl();
  expect(first).toMatchObject({ heldPaths: ['/', ...TOPICS], failures: [] });
  expect((await crawl()).held).toEqual(first.held);
});

test('a browser, an export and a check see no id either', async () => {
  const site = await serve(routesOf(inQuery));
  const file = join(tempDir(), 'pages.jsonl');
  await runCli([site.origin, '--no-meili', '--data-dir', tempDir(), '--jsonl', file]);
  const lines = readFileSync(file, 'utf8');
  expect(lines).toContain(site.url('/topic?t=3'));
  expect(lines).not.toMatch(ID);
  expect(await check({ seeds: [site.origin] })).toMatchObject({ pages: 4, findings: [] });
});

test('an id that a redirect adds, under which all links are relative', async () => {
  const { crawl } = await subject({
    '*': ({ url = '' }, response) => {
      if (!/\/(a|b)?$/.test(url)) return status(404);
      if (!ID.test(url)) return void response.writeHead(302, { location: `/(S(${newId()}))${url}` }).end();
      return page(`Page ${url.split('/').at(-1)}`, { links: ['a', 'b'] });
    },
  });
  expect((await crawl()).heldPaths).toEqual(['/', '/a', '/b']);
});

test('an id on one link of many is known by its cookie', async () => {
  const { crawl } = await subject({
    '/': (_request, response) => {
      const id = newId();
      response.setHeader('set-cookie', `visit=${id}`);
      return page('Home', { links: ['/a', '/b', '/c', `/d?v=${id}`] });
    },
    '*': ({ url = '' }) => (/^\/[a-d]\b/.test(url) ? page(`Page ${url[1]}`) : status(404)),
  });
  expect((await crawl({ render: 'auto' })).heldPaths).toEqual(['/', '/a', '/b', '/c', '/d']);
});

test.for<[string, () => string]>([
  ['is the same for all', () => 'f00d0123456789abcdef0123'],
  ['selects another item for each visitor', newId],
])('a value on most links stays if it %s', async ([, idOf]) => {
  const { crawl } = await subject({
    '/': () => {
      const id = idOf();
      return page('Home', { links: [`/item?id=${id}`, `/reviews?id=${id}`] });
    },
    '/item': ({ url }) => page(`Item ${url}`),
    '/reviews': ({ url }) => page(`Reviews ${url}`),
  });
  expect((await crawl()).heldPaths).toEqual(['/', expect.stringMatching(ID), expect.stringMatching(ID)]);
});

test('--strip-param drops the parameters that it names', async () => {
  const site = await serve({ '/': page('Home', { links: ['/a?from=x&id=1&ab_test=2'] }), '/a': page('A') });
  const dataDir = tempDir();
  const flags = ['--render', 'never', '--strip-param', 'from', '--strip-param', 'ab_*'];
  await runCli([site.origin, '--no-meili', '--data-dir', dataDir, ...flags]);
  expect(Object.keys(await heldIn(dataDir, [site.origin])).sort()).toEqual(['/', '/a?id=1']);
  expect(site.hits('/a?id=1')).toBe(1);
});
