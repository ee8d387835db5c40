import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Locator, Page } from '@playwright/test';
import { page as html } from '../support/pages.ts';
import { accessibilityViolations, test as base, expect as baseExpect, renderCrawl } from './fixtures.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const MARKUP = '<img src=x onerror=alert(1)>';

// The map rests between polls, the longer the busier the machine is.
const expect = baseExpect.configure({ timeout: 30_000 });

interface Site {
  /** By path: HTML, or a status. A promise holds the answer back. */
  pages: Record<string, string | number | Promise<string>>;
  /** Runs the command, in a process of its own. */
  crawl: (...flags: string[]) => Promise<unknown>;
  origin: string;
}

const test = base.extend<{ site: Site }>({
  async site({ dataDir, page }, use) {
    const pages: Site['pages'] = {};
    const server = createServer(({ url = '/' }, res) => {
      void Promise.resolve(pages[url] ?? 404).then((answer) => {
        if (typeof answer === 'number') res.writeHead(answer).end();
        else res.setHeader('content-type', url.endsWith('.txt') ? 'text/plain' : 'text/html').end(answer);
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const args = [MAIN, origin, '--no-meili', '--render', 'never', '--max-retries', '0', '--data-dir', dataDir];
    const ended = new AbortController();
    const faults: string[] = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));

    await use({
      pages,
      origin,
      crawl: (...flags) => promisify(execFile)(process.execPath, [...args, ...flags], { signal: ended.signal }),
    });
    ended.abort();
    server.close().closeAllConnections();
    expect(faults).toEqual([]);
  },
});

test.describe.configure({ timeout: 120_000 });

function handbook(): Site['pages'] {
  return {
    '/': html('Home', { links: ['/guide', '/hub', '/private', '/down'] }),
    '/guide': html(MARKUP.replace('<', '&lt;'), { links: ['/hub', '/missing'] }),
    '/hub': html('Hub'),
    '/private': html('Private', { head: '<meta name="robots" content="noindex">' }),
    '/down': 500,
  };
}

const table = (page: Page): Locator => page.getByRole('region', { name: 'Table' });
const addresses = (page: Page): Locator => table(page).getByRole('cell').getByRole('button');
const details = (page: Page): Locator => page.getByRole('region', { name: 'Page details' });

/** Where on the screen the canvas has the full colour of an outcome, if anywhere. */
function spotOf(page: Page, outcome: string): Promise<{ x: number; y: number } | undefined> {
  return page.locator('canvas').evaluate((canvas: HTMLCanvasElement, name) => {
    const wanted = Number.parseInt(`${getComputedStyle(canvas).getPropertyValue(`--${name}`).slice(1)}ff`, 16);
    const pixels = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height);
    const view = new DataView(pixels?.data.buffer ?? new ArrayBuffer(0));
    const { left, top } = canvas.getBoundingClientRect();
    for (let at = 0; at < view.byteLength / 4; at++) {
      if (view.getUint32(at * 4) === wanted) return { x: left + (at % canvas.width), y: top + at / canvas.width };
    }
    return undefined;
  }, outcome);
}

test('the graph grows while a crawl runs, and then shows what was published', async ({
  page,
  site,
  dataDir,
  serve,
}) => {
  let answer: (html: string) => void = () => {};
  const held = (): Promise<string> => new Promise((resolve) => (answer = resolve));
  Object.assign(site.pages, { '/': html('Home', { links: ['/first'] }), '/first': held() });
  await page.goto(`${await serve(dataDir)}/map`);
  await expect(page.getByRole('heading', { name: 'Nothing has been crawled yet' })).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);

  const crawled = site.crawl();
  await expect(page.getByRole('status')).toHaveText('Crawling now');
  await expect(page.getByRole('row', { name: '/first Waiting' })).toBeVisible();
  await expect.poll(() => spotOf(page, 'indexed')).toBeDefined();
  expect(await spotOf(page, 'gone')).toBeUndefined();
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Links out' }).focus();

  const answerFirst = answer;
  site.pages['/last'] = held();
  answerFirst(html('First', { links: ['/missing', '/last'] }));
  await expect(page.getByRole('img', { name: 'A graph of 4 pages' })).toBeVisible();
  await expect.poll(() => spotOf(page, 'gone')).toBeDefined();
  await expect(page.getByText('3 done of 4 pages')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Links out' })).toBeFocused();

  answer(html('Last'));
  await crawled;
  await expect(page.getByRole('status')).toHaveText('Published');
  await expect(page.getByRole('list', { name: 'Added' }).getByRole('listitem')).toHaveCount(3);
});

test('a click in the graph or the table tells all about a page', async ({ page, site, dataDir, serve }) => {
  Object.assign(site.pages, handbook());
  await site.crawl();
  await page.goto(`${await serve(dataDir)}/map`);
  await expect(async () => {
    const { x, y } = (await spotOf(page, 'gone')) ?? { x: 0, y: 0 };
    await page.mouse.click(x + 2, y + 2);
    await expect(details(page).getByRole('heading', { name: '/missing' })).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(details(page)).toContainText('404');

  await details(page).getByRole('list', { name: 'Links in' }).getByRole('button', { name: '/guide' }).click();
  await expect(details(page).getByRole('heading', { level: 2 })).toHaveText(MARKUP);
  await expect(details(page)).toContainText('Plain HTTP');
  await page.reload();
  await expect(details(page).getByRole('list', { name: 'Links out' }).getByRole('listitem')).toHaveText([
    '/missing',
    '/hub',
  ]);
  await expect(page.locator('img')).toHaveCount(0);

  const row = table(page).getByRole('button', { name: '/private' });
  await row.press('Enter');
  await expect(details(page)).toBeFocused();
  await expect(details(page)).toContainText('noindex');
  await page.keyboard.press('Escape');
  await expect(details(page)).toBeHidden();
  await expect(row).toBeFocused();
});

test('the table sorts, filters and turns its pages', async ({ page, site, dataDir, serve }) => {
  const paths = Array.from({ length: 60 }, (_, index) => `/p${index + 1}`);
  for (const path of paths) site.pages[path] = html(`Number ${path}`, { links: ['/p7'] });
  site.pages['/'] = html('Home', { links: [...paths, '/missing'] });
  await site.crawl();
  await page.goto(`${await serve(dataDir)}/map`);
  await expect(addresses(page).first()).toHaveText('/p7');

  await page.getByRole('button', { name: 'Page', exact: true }).click();
  await expect(page.getByRole('columnheader', { name: 'Page' })).toHaveAttribute('aria-sort', 'ascending');
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(addresses(page)).toHaveText(paths.slice(48));
  await expect(table(page)).toContainText('51–62 of 62 pages');

  await page.getByRole('searchbox').fill('number p6');
  await expect(addresses(page)).toHaveText(['/p6', '/p60']);
  await page.getByRole('button', { name: 'Gone 1' }).click();
  await expect(table(page)).toContainText('No page matches.');
  await page.getByRole('searchbox').clear();
  await expect(addresses(page)).toHaveText(['/missing']);
});

test('the changes of the last run are listed, accessibly in the light and the dark, wide and narrow', async ({
  page,
  site,
  dataDir,
  serve,
}) => {
  Object.assign(site.pages, handbook());
  await site.crawl();
  Object.assign(site.pages, {
    '/hub': 410,
    '/missing': html('Found'),
    '/guide': html(`${MARKUP.replace('<', '&lt;')} again`, { links: ['/missing'] }),
  });
  await site.crawl();
  await page.goto(`${await serve(dataDir)}/map`);
  for (const [name, text] of Object.entries({ Added: '/missing', Changed: '/guide', Removed: /^\/hub.*410/ })) {
    await expect(page.getByRole('list', { name })).toHaveText(text);
  }
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByRole('list', { name: 'Changed' }).getByRole('button').click();
  await expect(details(page).getByRole('list', { name: 'Links in' })).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('it says when the server is out of reach, and goes on when it is back', async ({ page, dataDir, serve }) => {
  await page.goto(`${await serve(dataDir)}/map`);
  await expect(page.getByRole('status')).toHaveText('Waiting for a crawl');
  await page.context().setOffline(true);
  await expect(page.getByRole('alert')).toContainText('The server does not answer');
  await page.context().setOffline(false);
  await expect(page.getByRole('alert')).toBeHidden();
});

/** Three pages under /docs/ among twenty others, so that their loss is not much of the site. */
function largerSite(): Site['pages'] {
  const paths = [...Array.from({ length: 20 }, (_, n) => `/p${n}`), '/caf%C3%A9', '/docs/a', '/docs/b', '/docs/c'];
  return {
    '/': html('Home', { links: paths }),
    ...Object.fromEntries(paths.map((path) => [path, html(`Page ${path}`)])),
  };
}

const rows = (page: Page): Locator => table(page).locator('tbody tr');

test('pages that a capped run has removed are shown as removed, in the counts and the report too', async ({
  page,
  site,
  dataDir,
  serve,
}) => {
  Object.assign(site.pages, largerSite());
  await site.crawl();
  await site.crawl('--exclude', '/docs/', '--max-pages', '15');
  await page.goto(`${await serve(dataDir)}/map?find=/docs/`);
  await expect(rows(page)).toHaveText(Array(3).fill(/exclude.*Skipped/));
  for (const name of ['Indexed 22', 'Removed 3']) await expect(page.getByRole('button', { name })).toBeVisible();
  expect(await renderCrawl('report', '--csv', '--data-dir', dataDir)).toMatch(
    /\/docs\/a,\d+,\d+,skipped,exclude,.*,removed/,
  );
});

test('it says why any address is not in the index, however that is pasted', async ({ page, site, dataDir, serve }) => {
  Object.assign(site.pages, largerSite());
  await site.crawl();
  site.pages['/robots.txt'] = 'User-agent: *\nDisallow: /docs/';
  site.pages['/'] = (site.pages['/'] as string).replace('"/p1"', '"/p2"').replace('"/docs/b"', '"/p2"');
  await site.crawl();
  site.pages['/'] = site.pages['/'].replace('"/p3"', '"/new"');
  await site.crawl('--max-pages', '1');
  await page.goto(`${await serve(dataDir)}/map`);

  const host = new URL(site.origin).host;
  for (const [pasted, found] of Object.entries({
    '/docs': Array(3).fill(/barred by robots.txt/),
    [`${site.origin}/p1#top`]: [/^\/p1no page links to it any more/],
    [`${host}/new`]: [/Waiting/],
    [`https://${host}/café/?utm_source=x`]: [/café.*Indexed/],
  })) {
    await page.getByRole('searchbox').fill(pasted);
    await expect(rows(page)).toHaveText(found);
  }
  for (const [pasted, reason] of Object.entries({
    [`${host}/docs/never-seen`]: 'That address is not crawled: barred by robots.txt.',
    '/never-seen': /^No page that was read links to that address.*not complete/,
    'https://other.example/p3': 'other.example is not a part of this crawl.',
  })) {
    await page.getByRole('searchbox').fill(pasted);
    await expect(page.locator('#verdict')).toHaveText(reason);
  }
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('it shows what is held and why, and that a later run was refused', async ({ page, site, dataDir, serve }) => {
  Object.assign(site.pages, largerSite());
  await site.crawl();
  site.pages['/p0'] = 500;
  await site.crawl();
  await expect(site.crawl('--exclude', '/p[1-9]')).rejects.toMatchObject({ code: 1 });
  await page.goto(`${await serve(dataDir)}/map`);
  const panel = page.getByRole('region', { name: 'Last run' });
  await expect(panel.getByRole('list', { name: 'Held, as the page could not be read' })).toHaveText(/\/p0.*500/);
  await expect(panel).toContainText('A later run was refused');

  await panel.getByRole('button', { name: 'Show that run' }).click();
  await expect(page.getByRole('status')).toHaveText('Refused');
  await expect(panel).toContainText('--force-prune');
  await expect(panel.getByRole('heading', { name: 'Would be removed 19' })).toBeVisible();
  await expect(panel).not.toContainText('--resume');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.goBack();
  await expect(page.getByRole('status')).toHaveText('Published');
});

test('Back retraces the links that were followed in the details', async ({ page, site, dataDir, serve }) => {
  Object.assign(site.pages, handbook());
  await site.crawl();
  await page.goto(`${await serve(dataDir)}/map`);
  await table(page).getByRole('button', { name: '/hub' }).click();
  await details(page).getByRole('list', { name: 'Links in' }).getByRole('button', { name: '/', exact: true }).click();
  await expect(details(page).getByRole('heading', { level: 2 })).toHaveText('Home');
  await page.goBack();
  await expect(details(page).getByRole('heading', { level: 2 })).toHaveText('Hub');
  await page.goBack();
  await expect(details(page)).toBeHidden();
  await expect(table(page)).toBeVisible();
});
