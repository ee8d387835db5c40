import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Locator, Page } from '@playwright/test';
import { page as sitePage } from '../support/pages.ts';
import { listen } from '../support/ports.ts';
import { accessibilityViolations, test as base, expect } from './fixtures.ts';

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
        .end(sitePage(`${url}`, { links: ['/slow', '/broken'] }));
    });
    const site = { origin: `http://127.0.0.1:${await listen(server)}`, isSlow: true };
    await use(site);
    server.close().closeAllConnections();
    await once(server, 'close');
  },
});

const runs = (page: Page): Locator => page.getByRole('list', { name: 'Runs' }).locator('> li');
const press = (page: Page, name: string): Promise<void> => page.getByRole('button', { name }).click();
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
  await press(page, 'Run now');
  await patiently(runs(page)).toContainText(['2 visited', 'stopped']);
  await press(page, 'Pause');
  await patiently(page.getByRole('button', { name: 'Resume' })).toBeVisible();
  site.isSlow = false;
  await press(page, 'Resume');
  await patiently(runs(page)).toContainText(['2 indexed · 1 failed', 'stopped']);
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
  expect(urls.join()).not.toContain(TOKEN);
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
