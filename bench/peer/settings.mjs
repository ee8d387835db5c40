// The advantages that both of Crawlee's crawlers get: a fixed concurrency, nothing stored on disk, no fingerprints or
// sessions, no images, and no wait for the load event.
import { Configuration, log } from '@crawlee/playwright';

export const job = JSON.parse(process.argv[2]);

log.setLevel(log.LEVELS.ERROR);
// Set globally, since the adaptive crawler's predictor ignores a configuration that is passed in.
Configuration.set('persistStorage', false);

export const settings = {
  minConcurrency: job.concurrency,
  maxConcurrency: job.concurrency,
  maxRequestsPerCrawl: job.maxPages,
  maxRequestRetries: 0,
  useSessionPool: false,
  browserPoolOptions: { useFingerprints: false },
  launchContext: {
    launchOptions: { executablePath: job.browserPath, args: ['--disable-gpu', '--blink-settings=imagesEnabled=false'] },
  },
  preNavigationHooks: [(_, options) => Object.assign(options, { waitUntil: 'domcontentloaded' })],
};

const { origin } = new URL(job.seed);

/** Each of the site's pages once, and no other file. */
export function pagesAmong(links) {
  return [...new Set(links.map((href) => href.replace(/#.*/, '')))].filter(
    (href) => href.startsWith(`${origin}/`) && /(\/[^./]*|\.html)$/.test(href),
  );
}
