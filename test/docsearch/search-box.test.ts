import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { findInstalledBrowser } from '../../src/visit/browser/find-browser.ts';
import { subject } from '../crawl/harness.ts';
import { startMeili } from '../support/meili.ts';
import { htmlDocument, page } from '../support/site.ts';

const PACKAGE = new URL('../../node_modules/meilisearch-docsearch/dist/', import.meta.url);
const MARKUP = '<img src=x onerror="document.title=1">';

test('the real search box finds a section with a search-only key, and shows markup as text', async () => {
  const meili = await startMeili();
  const written = MARKUP.replace('<', '&lt;');
  const body = `<h2 id="linux">On Linux</h2><p>Use the penguin package.</p><h2 id="tags">Pictures ${written}</h2><p>Write ${written} for a walrus.</p>`;
  const { site, crawl } = await subject({
    '/': page('Home', { links: ['/install'] }),
    '/install': page('Install', { body }),
  });
  await crawl({ meiliUrl: meili.url, meiliKey: meili.key, index: 'docs', format: 'docsearch' });

  const { key } = await meili.call('POST', '/keys', { actions: ['search'], indexes: ['docs'], expiresAt: null });
  const options = JSON.stringify({ container: '#search', host: meili.url, apiKey: key, indexUid: 'docs' });
  site.routes['/box.js'] = (_, res) =>
    res.setHeader('content-type', 'text/javascript').end(readFileSync(new URL('index.bundled.esm.js', PACKAGE)));
  site.routes['/search'] = htmlDocument(
    'Search',
    `<div id="search"></div><script type="module">import { docsearch } from '/box.js'; docsearch(${options});</script>`,
    `<style>${readFileSync(new URL('index.css', PACKAGE), 'utf8')}</style>`,
  );

  const browser = await chromium.launch({ executablePath: await findInstalledBrowser({ headed: false }) });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  const errors: Error[] = [];
  tab.on('pageerror', (error) => errors.push(error));
  await tab.goto(site.url('/search'));
  await tab.getByRole('button').click();
  const input = tab.locator('.docsearch-modal-search-input');
  const hits = tab.locator('.docsearch-modal-search-hits-item');

  await input.fill('walrus');
  expect(await hits.locator('.docsearch-modal-search-hits-item-title').textContent()).toBe(
    `Install | Pictures ${MARKUP}`,
  );
  expect(await hits.textContent()).toContain(`Write ${MARKUP} for a walrus.`);
  expect(await hits.locator('img').count()).toBe(0);

  await input.fill('pengiun');
  await hits.filter({ hasText: 'On Linux' }).getByRole('link').click();
  await tab.waitForURL(site.url('/install#linux'));
  expect(errors).toEqual([]);
});
