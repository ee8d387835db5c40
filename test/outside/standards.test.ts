import { expect, test } from 'vitest';
import { inTransaction } from '../../src/export/postgres/transaction.ts';
import { readDirectives } from '../../src/load/rules/directives.ts';
import { subject } from '../crawl/harness.ts';
import { startPostgres } from '../support/postgres.ts';
import { page } from '../support/site.ts';

test.for<[string[], string | undefined, boolean]>([
  [['unavailable_after: 2020-09-21'], undefined, true],
  [['nofollow, unavailable_after: 2999-01-01t00:00:00z'], undefined, false],
  [[], 'unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, nosnippet', true],
  [[], 'googlebot: unavailable_after: 25 Jun 2010 15:00:00 PST', false],
  [['unavailable_after: 5'], undefined, false],
])('with the tags %j and the header %j, that a page has expired is %s', ([tags, header, noindex]) => {
  expect(readDirectives(tags, header).noindex).toBe(noindex);
});

test('a canonical in the Link header chooses among duplicates', async () => {
  const copy = page('Copy');
  const { crawl } = await subject({
    '/': page('Home', { links: ['/a', '/the-longer-name'] }),
    '/a': (_, res) =>
      void res.writeHead(200, { 'content-type': 'text/html', link: '</the-longer-name>; rel="canonical"' }).end(copy),
    '/the-longer-name': copy,
  });
  expect((await crawl()).heldPaths).toEqual(['/', '/the-longer-name']);
});

test('channel_binding=require refuses a server that offers none', async () => {
  const url = new URL((await startPostgres()).url);
  url.searchParams.set('channel_binding', 'require');
  await expect(inTransaction({ url: url.href }, async () => {})).rejects.toThrow('offers no channel binding');
});
