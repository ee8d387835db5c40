// The peer that skips the browser where a sample of pages has read the same without it, with selectors picked for the
// site. The size of that sample is left at Crawlee's default, a tenth.
import { writeFileSync } from 'node:fs';
import { AdaptivePlaywrightCrawler } from '@crawlee/playwright';
import { job, pagesAmong, settings } from './settings.mjs';

function pageOf(context) {
  try {
    return context.page;
  } catch {
    return undefined; // The getter throws in a run without the browser.
  }
}

// `parseWithCheerio` would work here too, but it would cost the peer a copy of the page and a second parse.
async function readInBrowser(page) {
  await page.waitForSelector(job.ready, { state: 'attached' });
  return page.evaluate(
    (selector) => ({
      title: document.title,
      content: document.querySelector(selector).textContent,
      links: [...new Set([...document.links].map((link) => link.href.replace(/#.*/, '')))],
    }),
    job.content,
  );
}

async function readHtml({ parseWithCheerio, request }) {
  const $ = await parseWithCheerio(job.readyInHtml ?? job.ready);
  const hrefs = new Set(Array.from($('a[href]'), ({ attribs }) => attribs.href.replace(/#.*/, '')));
  return {
    title: $('title').first().text(),
    content: $(job.content).first().text(),
    links: [...hrefs].flatMap((href) => URL.parse(href, request.loadedUrl)?.href ?? []),
  };
}

const lettersOf = ({ datasetItems }) =>
  datasetItems.map(({ item }) => `${item.title}${item.content}`.replace(/[^\p{L}\p{N}]+/gu, '')).join();

const crawler = new AdaptivePlaywrightCrawler({
  ...settings,
  // The default wants equal strings, so the ">>>" buttons that a script adds to the Python docs would cost it the browser.
  resultComparator: (a, b) => lettersOf(a) === lettersOf(b),
  async requestHandler(context) {
    if (context.response.statusCode >= 400) return;
    const page = pageOf(context);
    const { links, ...document } = await (page ? readInBrowser(page) : readHtml(context));
    // A sampled page is handled twice, and only what is pushed is compared and kept once.
    await context.pushData({ url: context.request.url, ...document, path: page ? 'full' : 'plain' });
    await context.addRequests(pagesAmong(links));
  },
});
await crawler.run([job.seed]);

const { items } = await crawler.getData();
writeFileSync(job.file, items.map((item) => `${JSON.stringify(item)}\n`).join(''));
const count = (path) => items.filter((item) => item.path === path).length;
console.log(JSON.stringify({ paths: { full: count('full'), plain: count('plain') } }));
