import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { type ServedApp, serveApp } from '../../fixtures/serve-app.mjs';

let app: ServedApp;
test.beforeAll(async () => {
  app = await serveApp(fileURLToPath(new URL('../../fixtures/handbook', import.meta.url)));
});
test.afterAll(() => app.stop());

test('the handbook has no text and no links until its script has run', async ({ page, request }) => {
  const shell = await (await request.get(`${app.origin}/docs/crawling`)).text();
  expect(shell).not.toMatch(/<a\b|timeouts/);

  await page.goto(`${app.origin}/docs/crawling`);
  await expect(page).toHaveTitle('Crawling Safely');
  await expect(page.getByRole('main')).toContainText('timeouts');
});

test('its links lead in a circle, through fragments, without loading another document', async ({ page }) => {
  await page.goto(app.origin);
  const documents: string[] = [];
  page.on('request', (request) => request.isNavigationRequest() && documents.push(request.url()));

  for (const { link, path, title } of [
    { link: 'Set limits first', path: '/docs/crawling#limits', title: 'Crawling Safely' },
    { link: 'Notes for the team', path: '/private/notes', title: 'Team Notes' },
    { link: 'How to take a page out', path: '/docs/search#pruning', title: 'Searching the Index' },
    { link: 'Start again', path: '/docs/start', title: 'Getting Started' },
  ]) {
    await page.getByRole('link', { name: link }).click();
    await expect(page).toHaveURL(app.origin + path);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
  }
  expect(documents).toEqual([]);
});

test('a dead route answers 200 and says that it was not found', async ({ page }) => {
  const response = await page.goto(`${app.origin}/docs/nowhere`);
  expect(response?.status()).toBe(200);
  await expect(page).toHaveTitle('Page not found');
});
