// Runs the chosen contenders over one site, once each and one after the other.
import { adaptiveCrawlee, crawlee, renderCrawl, scratch } from './contenders.mjs';

const PEERS = {
  crawlee: { name: 'Crawlee', crawl: crawlee },
  adaptive: { name: 'adaptive Crawlee', crawl: adaptiveCrawlee },
};
const PEER_CONCURRENCIES = [3, 6, 10];
const TRIAL_PAGES = 30;

const capFlags = (maxPages) => (maxPages ? ['--max-pages', String(maxPages)] : []);

export function fullLoad(seed, { maxPages }) {
  return renderCrawl(seed, ['--render', 'always', ...capFlags(maxPages)]);
}

function assertUnchanged({ result }) {
  const { added, changed, removed } = result.targets[0];
  if (added.length + changed.length + removed.length > 0) throw new Error('the second crawl changed documents');
}

/** A first crawl, a second in the same data directory, which must find nothing to write, and one without shortcuts. */
export async function runOurs(seed, { contenders, maxPages }) {
  const cwd = scratch();
  const crawl = () => renderCrawl(seed, capFlags(maxPages), { cwd });
  const runs = {};
  if (contenders.has('default')) runs.first = { ...(await crawl()), name: 'default' };
  if (contenders.has('again')) runs.again = { ...(await crawl()), name: 'again' };
  // Two capped crawls need not reach the same pages.
  if (runs.again && !maxPages) assertUnchanged(runs.again);
  if (contenders.has('always')) runs.always = { ...(await fullLoad(seed, { maxPages })), name: '--render always' };
  return runs;
}

async function bestConcurrency(crawl, job) {
  let best = { rate: -1 };
  for (const concurrency of PEER_CONCURRENCIES) {
    const trial = await crawl({ ...job, concurrency, maxPages: Math.min(TRIAL_PAGES, job.maxPages ?? Infinity) });
    const rate = trial.documents.length / trial.seconds;
    if (rate > best.rate) best = { rate, concurrency };
  }
  return best.concurrency;
}

/**
 * Each peer, at the concurrency that does best in a short trial unless one is given. It reads the element `content` once
 * `ready` matches. Without the browser, `readyInHtml` may stand for that.
 */
export async function runPeers(seed, selectors, { contenders, maxPages, peerConcurrency }) {
  const job = { seed, ...selectors, maxPages };
  const runs = {};
  for (const [key, { name, crawl }] of Object.entries(PEERS)) {
    if (!contenders.has(key)) continue;
    const concurrency = peerConcurrency ?? (await bestConcurrency(crawl, job));
    runs[key] = { ...(await crawl({ ...job, concurrency })), name: `${name}, concurrency ${concurrency}` };
  }
  return runs;
}
