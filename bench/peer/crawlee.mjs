// The peer, with every advantage: a selector picked for the site, a fixed concurrency, nothing stored on disk, no
// fingerprints or sessions, and no images.
import { createWriteStream } from 'node:fs';
import { Configuration, log, PlaywrightCrawler } from '@crawlee/playwright';

const { seed, ready, content, concurrency, maxPages, browserPath, file } = JSON.parse(process.argv[2]);
const out = createWriteStream(file);
log.setLevel(log.LEVELS.ERROR);

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    maxRequestsPerCrawl: maxPages,
    maxRequestRetries: 0,
    useSessionPool: false,
    browserPoolOptions: { useFingerprints: false },
    launchContext: {
      launchOptions: { executablePath: browserPath, args: ['--disable-gpu', '--blink-settings=imagesEnabled=false'] },
    },
    preNavigationHooks: [(_, options) => Object.assign(options, { waitUntil: 'domcontentloaded' })],
    async requestHandler({ page, request, response, addRequests }) {
      if (!response.ok()) return;
      await page.waitForSelector(ready, { state: 'attached' });
      const { links, ...document } = await page.evaluate(
        (selector) => ({
          title: document.title,
          content: document.querySelector(selector).innerText,
          links: [...new Set([...document.links].map((link) => link.href.replace(/#.*/, '')))].filter(
            (href) => href.startsWith(location.origin) && /(\/[^./]*|\.html)$/.test(href),
          ),
        }),
        content,
      );
      out.write(`${JSON.stringify({ url: request.url, ...document })}\n`);
      await addRequests(links);
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([seed]);
out.end();
