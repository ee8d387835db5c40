// The peer that loads every page in the browser, with selectors picked for the site.
import { createWriteStream } from 'node:fs';
import { PlaywrightCrawler } from '@crawlee/playwright';
import { job, pagesAmong, settings } from './settings.mjs';

const out = createWriteStream(job.file);

const crawler = new PlaywrightCrawler({
  ...settings,
  async requestHandler({ page, request, response, addRequests }) {
    if (!response.ok()) return;
    await page.waitForSelector(job.ready, { state: 'attached' });
    const { links, ...document } = await page.evaluate(
      (selector) => ({
        title: document.title,
        content: document.querySelector(selector).innerText,
        links: [...new Set([...document.links].map((link) => link.href.replace(/#.*/, '')))],
      }),
      job.content,
    );
    out.write(`${JSON.stringify({ url: request.url, ...document })}\n`);
    await addRequests(pagesAmong(links));
  },
});
await crawler.run([job.seed]);
out.end();
