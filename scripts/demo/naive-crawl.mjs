import { chromium } from 'playwright';
import { findInstalledBrowser } from '../../dist/visit/browser/find-browser.js';

/**
 * Follows every link and remembers nothing, so on a site with a cycle it never ends. Yields each URL that it loads.
 * @param {string} seed
 */
export async function* naiveCrawl(seed) {
  const browser = await chromium.launch({ executablePath: await findInstalledBrowser({ headed: false }) });
  try {
    const queue = [seed];
    for (const url of queue) {
      const page = await browser.newPage();
      await page.goto(url);
      await page.waitForSelector('h1');
      queue.push(...(await page.$$eval('a', (links) => links.map((link) => link.href))));
      await page.close();
      yield url;
    }
  } finally {
    await browser.close();
  }
}
