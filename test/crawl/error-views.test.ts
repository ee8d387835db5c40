import { expect, test } from 'vitest';
import { html, page, status, text } from '../support/site.ts';
import { rulesByPath, subject } from './harness.ts';

const LONG = `<p>${'Marmalade is made of bitter oranges. '.repeat(20)}</p>`;
const showing = (body: string) => html(`<!doctype html><title>Shop</title><main>${body}</main>`);

async function afterChange(body: string) {
  const shop = await subject(
    { '/': page('Home', { body: '<a href="/a">A</a>' }), '/a': showing(LONG) },
    { render: 'auto' },
  );
  await shop.crawl();
  shop.site.routes['/a'] = showing(body);
  return { ...shop, result: await shop.crawl() };
}

test.for([
  '<h2>Application error: a client-side exception has occurred (see the browser console for more information).</h2>',
  '<h2>Unexpected Application Error!</h2><h3>x is not a function</h3>',
])("a framework's error screen is a failure: %s", async (body) => {
  const { result } = await afterChange(body);
  expect(rulesByPath(result.failures)).toEqual({ '/a': 'error-screen' });
  expect(result.targets[0]).toMatchObject({ changed: [], removed: [] });
});

test.for(['<p>Marmalade</p><script src="/gone.js"></script>', '<p>Jotain meni vikaan</p><script>null.length</script>'])(
  "a site's own error view replaces a page only by force: %s",
  async (body) => {
    const { site, crawl, result } = await afterChange(body);
    for (const { targets } of [result, await crawl()])
      expect(targets[0]).toMatchObject({ changed: [], kept: [{ url: site.url('/a'), cause: 'failed-request' }] });
    expect((await crawl({ forcePrune: true })).targets[0]?.changed).toEqual([site.url('/a')]);
  },
);

test.for(['<p>Sold out.</p>', '<h1>Unexpected Application Error!</h1><p>Restart it.</p>'])(
  'a page that was only shortened is written by the next run: %s',
  async (body) => {
    const { site, crawl, result } = await afterChange(body);
    expect(result.holds).toMatchObject([{ cause: 'text-lost' }]);
    expect((await crawl()).targets[0]?.changed).toEqual([site.url('/a')]);
  },
);

test.for([404, 503])('a page whose script is answered with %i is written, with a warning', async (code) => {
  const { site, crawl } = await subject({
    '/': showing(`${LONG}<script src="/chunk.js?v=2"></script>`),
    '/chunk.js': status(code),
  });
  const { indexed, notices } = await crawl({ render: 'auto' });
  expect(indexed).toBe(1);
  expect(notices).toContain(
    `A request of the site failed on 1 page, so text may be missing. ${site.url('/')} lacked ${site.url('/chunk.js')}: HTTP ${code}.`,
  );
});

test('a page that lost its text to a refused server action is kept', async () => {
  const orders = showing(`<script type="module">
    const answer = await (await fetch('/', { method: 'POST', headers: { 'next-action': '7f' } })).text();
    document.querySelector('main').innerHTML = answer.startsWith('<p>') ? answer : 'No orders';</script>`);
  const { site, crawl } = await subject(
    { '/': ({ method }) => (method === 'POST' ? text(LONG) : orders) },
    { render: 'auto', headers: { 'x-key': 'member-key' } },
  );
  await crawl({ allowRequests: ['^POST'] });

  expect((await crawl()).targets[0]).toMatchObject({ changed: [], kept: [{ url: site.url('/') }] });
});
