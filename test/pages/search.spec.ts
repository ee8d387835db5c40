import type { RequestListener } from 'node:http';
import type { Locator, Page } from '@playwright/test';
import type { PageDocument } from '../../src/model/document.ts';
import { transaction } from '../../src/store/database.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { documentAt, SITE } from '../support/documents.ts';
import { page as sitePage } from '../support/pages.ts';
import { freePort } from '../support/ports.ts';
import { accessibilityViolations, expect, renderCrawl, test } from './fixtures.ts';

const DOCUMENTS = [
  documentAt('/guide/crawling', {
    title: 'Crawling Safely',
    content: '# Crawling Safely\nBe polite.\n# Bounds\nCaps and timeouts bound a run.\n# Retries\nAfter timeouts.',
  }),
  documentAt('/timeouts', { title: 'Timeouts' }),
  ...Array.from({ length: 23 }, (_, number) =>
    documentAt(`/recipes/${number}`, {
      title: `Recipe ${number} | Cookbook`,
      lang: number < 3 ? 'de' : 'en',
      facets: { version: `${(number % 2) + 1}.0` },
    }),
  ),
];

function fill(dataDir: string, documents: PageDocument[] = DOCUMENTS): string {
  const store = openPublishedStore(dataDir);
  transaction(store.db, () => documents.forEach((document) => store.put(document)));
  store.close();
  return dataDir;
}

const box = (page: Page): Locator => page.getByRole('searchbox');
const results = (page: Page): Locator => page.getByRole('list', { name: 'Results' });
const titles = (page: Page): Locator => results(page).getByRole('heading');

test('results come as one types, with highlights and links to sections', async ({ page, serve, dataDir }) => {
  const origin = await serve(fill(dataDir));
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(origin);
  await box(page).pressSequentially('timeo');

  await expect(titles(page)).toHaveText(['Timeouts', 'Crawling Safely']);
  await expect(page).toHaveURL(`${origin}/?q=timeo`);
  const hit = page.locator('.hit').last();
  await expect(hit).toContainText('docs.example › guide › crawling');
  await expect(hit.locator('mark').first()).toHaveText('timeouts');
  await expect(hit.getByRole('link').first()).toHaveAttribute('href', `${SITE}/guide/crawling#bounds`);
  await expect(hit.getByRole('link', { name: 'Retries' })).toHaveAttribute('href', `${SITE}/guide/crawling#retries`);

  await box(page).fill('timeuots');
  await expect(page.getByRole('status')).toHaveText('2 results with “timeouts”');
  expect(errors).toEqual([]);
});

test('a hit under a hash route links to its section too', async ({ page, serve, dataDir }) => {
  const guide = documentAt('/#/guide', { content: 'Read on.\n# Setup\nInflate the zeppelin.' });
  const sections = guide.sections.map((section) => ({ ...section, anchor: '/guide?id=setup' }));
  await page.goto(`${await serve(fill(dataDir, [{ ...guide, sections }]))}/?q=zeppelin`);
  await expect(results(page).getByRole('link')).toHaveAttribute('href', `${SITE}/#/guide?id=setup`);
});

test('the keyboard is enough', async ({ page, serve, dataDir }) => {
  await page.route(`${SITE}/**`, (route) => route.fulfill({ contentType: 'text/html', body: 'A crawled page' }));
  await page.goto(`${await serve(fill(dataDir))}/?q=timeouts`);
  await expect(titles(page)).toHaveCount(2);
  for (const [key, focused] of [
    ['ArrowDown', titles(page).first().getByRole('link')],
    ['ArrowDown', titles(page).last().getByRole('link')],
    ['ArrowUp', titles(page).first().getByRole('link')],
    ['/', box(page)],
    ['Escape', box(page)],
  ] as const) {
    await page.keyboard.press(key);
    await expect(focused).toBeFocused();
  }
  await expect(box(page)).toHaveValue('');

  await page.keyboard.type('caps');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${SITE}/guide/crawling#bounds`);
  await page.goBack();
  await expect(titles(page)).toHaveText(['Crawling Safely']);
});

test('filters and paging live in the address', async ({ page, serve, dataDir }) => {
  const origin = await serve(fill(dataDir));
  await page.goto(`${origin}/?q=recipe&page=2`);
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(titles(page)).toHaveText(['Recipe 20', 'Recipe 21', 'Recipe 22']);
  await expect(page).toHaveURL(`${origin}/?q=recipe&page=3`);
  await page.goBack();
  await expect(page.getByText('Page 2 of 3')).toBeVisible();

  await expect(page.getByLabel('Site')).toBeHidden();
  await page.getByLabel('Language').selectOption('German');
  await page.getByLabel('Version').selectOption('2.0');
  await expect(page).toHaveURL(`${origin}/?q=recipe&lang=de&version=2.0`);
  await page.reload();
  await expect(titles(page)).toHaveText(['Recipe 1 | Cookbook']);

  await box(page).fill('timeouts');
  await page.getByRole('link', { name: 'Search without filters' }).click();
  await expect(titles(page)).toHaveCount(2);
  await expect(page.getByLabel('Language')).toHaveValue('');
});

test('a slow answer does not replace a newer one', async ({ page, serve, dataDir }) => {
  await page.goto(await serve(fill(dataDir)));
  await page.route(/q=recipe/, () => {});
  await Promise.all([page.waitForRequest(/q=recipe/), box(page).fill('recipe')]);
  const [dropped] = await Promise.all([page.waitForEvent('requestfailed'), box(page).fill('polite')]);
  expect(dropped.url()).toContain('q=recipe');
  await expect(titles(page)).toHaveText(['Crawling Safely']);
});

test('crawled text stays text, and only web addresses become links', async ({ page, serve, dataDir }) => {
  const markup = '<img src=x> <b>bold</b>';
  const document = documentAt('/a', { title: markup, content: `# A ${markup}\n${markup}` });
  const origin = await serve(fill(dataDir, [{ ...document, url: 'javascript:void 0' }]));
  await page.goto(`${origin}/?q=${encodeURIComponent('<b>bold')}`);
  await expect(titles(page)).toHaveText([markup]);
  await expect(results(page).locator('a, img, b')).toHaveCount(0);
});

test('before any crawl it says what to do, and notices the first', async ({ page, serve, dataDir }) => {
  await page.goto(`${await serve(dataDir)}/?q=polite`);
  await expect(page.getByRole('heading', { name: 'Nothing has been crawled yet' })).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
  fill(dataDir);
  await expect(titles(page)).toHaveText(['Crawling Safely']);
});

test('it says when the index or the server is down, and tries again', async ({ page, serve, dataDir }) => {
  await page.goto(await serve(dataDir, ['--meili-url', `http://127.0.0.1:${await freePort()}`]));
  await expect(page.getByText(/Meilisearch .* cannot be reached/)).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.route(/q=polite&limit/, (route) => route.abort(), { times: 1 });
  await page.goto(`${await serve(fill(dataDir))}/?q=polite`);
  await expect(page.getByText('The server does not answer.')).toBeVisible();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(titles(page)).toHaveText(['Crawling Safely']);
});

for (const [colorScheme, width] of [
  ['light', 1200],
  ['dark', 320],
] as const) {
  test(`axe finds no violation, and nothing overflows: ${colorScheme}, ${width} px`, async ({
    page,
    serve,
    dataDir,
  }) => {
    const origin = await serve(fill(dataDir));
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const [query, shown] of [
      ['q=timeouts', '2 results'],
      ['q=recipe&lang=en', '20 results'],
      ['q=xylophone', 'No page matches “xylophone”'],
    ] as const) {
      await page.goto(`${origin}/?${query}`);
      await expect(page.getByText(shown)).toBeVisible();
      expect(await accessibilityViolations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
  });
}

test('an open page follows a first crawl, a new site and a clearing', async ({ page, serve, dataDir, serveSite }) => {
  test.slow();
  const patiently = expect.configure({ timeout: 60_000 });
  let release = (): void => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const answer: RequestListener = ({ url }, res) => {
    if (url !== '/') res.writeHead(404).end();
    else void released.then(() => res.setHeader('content-type', 'text/html').end(sitePage('Zeppelin')));
  };
  const crawl = async () =>
    renderCrawl(await serveSite(answer), '--render', 'never', '--no-meili', '--data-dir', dataDir);
  await page.goto(`${await serve(dataDir)}/?q=zeppelin`);

  const first = crawl();
  await patiently(page.getByRole('heading', { name: 'The first crawl is under way' })).toBeVisible();
  release();
  await first;
  await patiently(titles(page)).toHaveCount(1);
  await crawl();
  await patiently(page.getByRole('combobox', { name: 'Site' }).getByRole('option')).toHaveCount(3);
  await renderCrawl('clear', '--yes', '--no-meili', '--data-dir', dataDir);
  await patiently(page.getByRole('heading', { name: 'Nothing has been crawled yet' })).toBeVisible();
});
