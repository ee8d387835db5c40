import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { createAuthority } from '../support/authority.ts';
import { page as sitePage } from '../support/pages.ts';
import { listen } from '../support/ports.ts';
import { accessibilityViolations, test as base, expect, renderCrawl } from './fixtures.ts';

const TOKEN = 'a-token-of-this-test-0123';
const NAME = '<img src=x> docs';

const test = base.extend<{ site: { origin: string; isSlow: boolean } }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, use) {
    const server = createServer(({ url }, response) => {
      if (url === '/slow' && site.isSlow) return;
      const status = url === '/broken' ? 500 : url === '/' || url === '/slow' ? 200 : 404;
      response
        .writeHead(status, { 'content-type': 'text/html' })
        .end(sitePage(`${url}`, { links: ['/slow', '/broken', '/dead'] }));
    });
    const site = { origin: `http://127.0.0.1:${await listen(server)}`, isSlow: true };
    await use(site);
    server.close().closeAllConnections();
    await once(server, 'close');
  },
});

const runs = (page: Page): Locator => page.getByRole('list', { name: 'Runs' }).locator('> li');
const press = (page: Page, name: string): Promise<void> => page.getByRole('button', { name }).click();
/** With the second click as late as it does most harm: once the first has been answered. */
async function doubleClick(page: Page, name: string, answered: () => Promise<void>): Promise<void> {
  await press(page, name);
  await answered();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}
/** A run starts a process. */
const patiently = expect.configure({ timeout: 60_000 });

test('a job is started, stopped, paused and resumed, and its run shows what failed', async ({
  page,
  serve,
  dataDir,
  site,
}) => {
  test.slow();
  const origin = await serve(dataDir);
  await page.goto(origin);
  await page.getByRole('link', { name: 'Jobs' }).click();
  await expect(page.getByRole('heading', { name: 'There are no jobs yet' })).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);

  const seeds = [{ kind: 'static_list', params: { urls: [site.origin] } }];
  const config = { seeds, fetcher: { client: { kind: 'standard' }, max_retries: 0 } };
  await page.request.post(`${origin}/v1/jobs`, { data: { name: NAME, labels: { team: 'web' }, config } });
  await page.reload();
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(NAME);

  await press(page, 'Run now');
  await press(page, 'Stop');
  await patiently(runs(page)).toContainText(['stopped']);
  await doubleClick(page, 'Run now', () => expect(runs(page)).toHaveCount(2));
  await patiently(runs(page)).toContainText(['3 visited', 'stopped']);
  await press(page, 'Pause');
  await patiently(page.getByRole('button', { name: 'Resume' })).toBeVisible();
  const map = await page.context().newPage();
  await map.goto(`${origin}/map`);
  await patiently(map.getByRole('region', { name: 'Last run' })).toContainText('Its job is paused');
  await map.close();

  site.isSlow = false;
  await doubleClick(page, 'Resume', () => expect(page.getByRole('button', { name: 'Resume' })).toBeHidden());
  await patiently(runs(page)).toHaveText([/2 indexed · 1 dead · 1 failed/, /stopped/]);
  await expect(page.getByRole('list', { name: 'Dead pages' })).toContainText(`${site.origin}/dead`);
  await expect(page.getByRole('list', { name: 'Failed pages' })).toContainText(`${site.origin}/broken`);

  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 320],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  }
  await runs(page).last().getByRole('link').click();
  await expect(page.getByRole('list', { name: 'Log' })).toContainText('Run stopped.');
});

test('a person signs in with the token, which gets into no address, and lands where they were going', async ({
  page,
  serve,
  dataDir,
}) => {
  const origin = await serve(dataDir, ['--no-meili', '--token', TOKEN]);
  const urls: string[] = [];
  page.on('request', (request) => urls.push(request.url()));
  await page.goto(`${origin}/?q=timeouts`);
  await page.getByLabel('token').fill('wrong');
  await press(page, 'Sign in');
  await expect(page.getByRole('alert')).toHaveText('That is not the token of this server.');
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByLabel('token').fill(TOKEN);
  await press(page, 'Sign in');
  await expect(page.getByRole('searchbox')).toHaveValue('timeouts');
  await page.getByRole('link', { name: 'Jobs' }).click();
  await expect(page.getByRole('heading', { name: 'There are no jobs yet' })).toBeVisible();
  await expect(page.getByText('curl ')).toContainText('Authorization: Bearer $RENDER_CRAWL_TOKEN');
  expect(urls.join()).not.toContain(TOKEN);
});

test('one stays signed in to two servers on one host, until one signs out', async ({ page, serve, dataDir }) => {
  const origins: string[] = [];
  for (const token of [TOKEN, `another-${TOKEN}`]) {
    origins.push(await serve(join(dataDir, token), ['--no-meili', '--token', token]));
    await page.goto(`${origins.at(-1)}/map`);
    await page.getByLabel('token').fill(token);
    await press(page, 'Sign in');
    await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
  }
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto(origins[0]!);
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeInViewport({ ratio: 1 });
  await press(page, 'Sign out');
  await expect(page.getByLabel('token')).toBeVisible();
  expect((await page.request.get(`${origins[0]}/v1/jobs`)).status()).toBe(401);
  expect((await page.request.get(`${origins[1]}/v1/jobs`)).status()).toBe(200);
});

test('a refused run is not said to have indexed, and a link to a deleted job shows no other', async ({
  page,
  serve,
  dataDir,
  serveSite,
}) => {
  test.slow();
  const paths = Array.from({ length: 12 }, (_, n) => `/p${n}`);
  const site = await serveSite(({ url }, res) => {
    if (url !== '/' && !paths.includes(url!)) res.writeHead(404).end();
    else res.setHeader('content-type', 'text/html').end(sitePage(`Page ${url}`, { links: paths }));
  });
  await renderCrawl(site, '--render', 'never', '--no-meili', '--data-dir', dataDir);
  const origin = await serve(dataDir);
  const config = {
    seeds: [{ kind: 'static_list', params: { urls: [site] } }],
    fetcher: { client: { kind: 'standard' } },
    filters: [{ kind: 'regex_patterns', params: { deny: ['/p[1-9]'] } }],
  };
  const post = async (query: string) =>
    (await page.request.post(`${origin}/v1/jobs${query}`, { data: { name: 'docs', config } })).json();
  const [deleted] = [await post(''), await post('?create_run=true')];
  await page.goto(`${origin}/jobs`);
  await patiently(runs(page)).toHaveText([/failed.*2 visited.*nothing was written/]);
  await expect(runs(page)).not.toContainText('indexed');
  await page.goto(`${origin}/map`);
  await expect(page.getByRole('region', { name: 'Last run' })).toContainText('A later run was refused');

  await page.request.delete(`${origin}/v1/jobs/${deleted.id}`);
  await page.goto(`${origin}/jobs?job=${deleted.id}`);
  await expect(page.getByRole('heading', { level: 2 })).toHaveText('There is no such job');
  await expect(page.getByRole('button', { name: 'Run now' })).toBeHidden();
});

test.describe('behind a proxy that terminates TLS', () => {
  test.use({ ignoreHTTPSErrors: true });

  test('one signs in with a secure cookie, starts a job and follows its events', async ({
    page,
    serve,
    dataDir,
    site,
  }) => {
    test.slow();
    const { port } = new URL(await serve(dataDir, ['--no-meili', '--token', TOKEN]));
    const proxy = createSecureServer(createAuthority().issue(), (req, res) => {
      const headers = { ...req.headers, host: `127.0.0.1:${port}`, 'x-forwarded-proto': 'https' };
      const onward = request({ host: '127.0.0.1', port, path: req.url, method: req.method, headers }, (answer) =>
        answer.pipe(res.writeHead(answer.statusCode!, answer.headers)),
      );
      req.pipe(onward).on('error', () => res.destroy());
    });
    const origin = `https://127.0.0.1:${await listen(proxy)}`;
    site.isSlow = false;
    const config = {
      seeds: [{ kind: 'static_list', params: { urls: [site.origin] } }],
      fetcher: { client: { kind: 'standard' }, max_retries: 0 },
    };
    await page.request.post(`${origin}/v1/jobs`, {
      data: { name: 'docs', config },
      headers: { authorization: `Bearer ${TOKEN}` },
    });

    await page.goto(`${origin}/jobs`);
    await page.getByLabel('token').fill(TOKEN);
    await press(page, 'Sign in');
    await press(page, 'Run now');
    await patiently(runs(page)).toContainText(['2 indexed']);
    expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
    const events = await page.request.get(`${origin}/v1/runs/${new URL(page.url()).searchParams.get('run')}/events`);
    expect(await events.text()).toContain('"status":"succeeded"');
    proxy.close().closeAllConnections();
  });
});

test("another site's page may link to the server, and cannot post to it", async ({ page, serve, dataDir, site }) => {
  const origin = await serve(dataDir);
  await page.goto(site.origin);
  await page.setContent(`<form method="post" action="${origin}/v1/runs/x/stop"><button>Post</button></form>`);
  await press(page, 'Post');
  await expect(page.getByText("requests from another site's page")).toBeVisible();

  await page.goto(site.origin);
  await page.setContent(`<a href="${origin}/jobs">Link</a>`);
  await page.getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'There are no jobs yet' })).toBeVisible();
});
