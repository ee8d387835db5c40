// render-crawl against two of Crawlee's crawlers, side by side: `npm run bench -- [part...] [flags]`.
//
//   hydrated app docs one-page    run only these parts
//   --only <peers|render-crawl>   run one side; ratios that need the other are left out
//   --peer-concurrency <n>        give the peers this concurrency, and skip the trials
//   --max-pages <n>               stop each crawl early, to try the benchmark itself

import { catalogueCheck, handbookCheck, pathOf, sameDocumentCheck, sameWordsCheck } from './lib/checks.mjs';
import { adaptiveCrawlee, barePlaywright, crawlee, installPeer, renderCrawl, scratch } from './lib/contenders.mjs';
import { serveCatalogueApp, serveHandbook, servePythonDocs } from './lib/sites.mjs';
import { readOptions } from './lib/speed-options.mjs';
import { printMachine, printTable } from './lib/table.mjs';

const APP = { pages: 600, latencyMs: 50 };
const PEER_CONCURRENCIES = [3, 6, 10];
const TRIAL_PAGES = 30;
const WRONG_PAGES_NAMED = 5;

const PARTS = { hydrated, app, docs, 'one-page': onePage };
const { parts, withPeers, withOurs, maxPages, peerConcurrency } = readOptions(Object.keys(PARTS));
const capFlags = maxPages ? ['--max-pages', String(maxPages)] : [];

const runs = [];
const ratios = [];

/** A page that a crawl missed counts as wrong, unless the crawl was capped. */
function judge({ documents }, { paths, isRight }) {
  const byPath = new Map(documents.map((document) => [pathOf(document), document]));
  const judged = maxPages ? paths.filter((path) => byPath.has(path)) : paths;
  const wrong = judged.filter((path) => !byPath.has(path) || !isRight(byPath.get(path), path));
  return { wrong, score: `${judged.length - wrong.length}/${judged.length}` };
}

function record(site, namedRuns, check) {
  for (const run of Object.values(namedRuns)) {
    const { wrong, score } = judge(run, check);
    const paths = Object.entries(run.result?.paths ?? {}).filter(([, count]) => count > 0);
    const byRole = Object.entries(run.cpuByRole).filter(([, seconds]) => seconds >= 0.5);
    runs.push([
      `${site}: ${run.name}`,
      run.seconds.toFixed(1),
      (run.documents.length / run.seconds).toFixed(1),
      score,
      `${run.cpuSeconds.toFixed(0)} (${byRole.map(([role, seconds]) => `${role} ${seconds.toFixed(0)}`).join(', ')})`,
      run.treeMb.toFixed(0),
      paths.map(([path, count]) => `${count} ${path}`).join(', '),
    ]);
    console.error(runs.at(-1).join('  '));
    if (wrong.length > 0) console.error(`  ${wrong.length} wrong: ${wrong.slice(0, WRONG_PAGES_NAMED).join(' ')}`);
  }
}

function compare(work, goal, slower, faster) {
  if (slower && faster) ratios.push([work, goal, (slower.seconds / faster.seconds).toFixed(1)]);
}

async function bestConcurrency(peer, options) {
  let best = { rate: -1 };
  for (const concurrency of PEER_CONCURRENCIES) {
    const trial = await peer({ ...options, concurrency, maxPages: Math.min(TRIAL_PAGES, maxPages ?? Infinity) });
    const rate = trial.documents.length / trial.seconds;
    if (rate > best.rate) best = { rate, concurrency };
  }
  return best.concurrency;
}

/** A peer at the concurrency that does best in a short trial. */
async function runPeer(name, peer, options) {
  const concurrency = peerConcurrency ?? (await bestConcurrency(peer, options));
  return { ...(await peer({ ...options, concurrency, maxPages })), name: `${name}, concurrency ${concurrency}` };
}

/** A peer reads the element `content` once `ready` matches. Without the browser, `readyInHtml` may stand for that. */
async function runPeers(options) {
  if (!withPeers) return {};
  return {
    crawlee: await runPeer('Crawlee', crawlee, options),
    adaptive: await runPeer('adaptive Crawlee', adaptiveCrawlee, options),
  };
}

async function fullLoad(seed) {
  return { ...(await renderCrawl(seed, ['--render', 'always', ...capFlags])), name: '--render always' };
}

/** A first crawl, a second in the same data directory, which must find nothing to write, and one without shortcuts. */
async function runOurs(seed) {
  if (!withOurs) return {};
  const cwd = scratch();
  const first = { ...(await renderCrawl(seed, capFlags, { cwd })), name: 'default' };
  const again = { ...(await renderCrawl(seed, capFlags, { cwd })), name: 'again' };
  const { added, changed, removed } = again.result.targets[0];
  // Two capped crawls need not reach the same pages.
  if (!maxPages && added.length + changed.length + removed.length > 0)
    throw new Error('the second crawl changed documents');
  return { first, always: await fullLoad(seed), again };
}

async function hydrated() {
  const site = await serveHandbook();
  const seed = `${site.origin}/`;
  const content = '.theme-doc-markdown';
  const ours = await runOurs(seed);
  // Until hydration has ended, a page lacks its browser-only text and may have the wrong title. Raw HTML never matches
  // that selector, which would keep the adaptive crawler in the browser.
  const peers = await runPeers({ seed, content, ready: `[data-has-hydrated=true] ${content}`, readyInHtml: content });
  record('Hydrated', { ...peers, ...ours }, handbookCheck());
  compare('Hydrated, against Crawlee', 5, peers.crawlee, ours.first);
  compare('Hydrated, against adaptive Crawlee', 'none', peers.adaptive, ours.first);
  compare('Hydrated again, against the first crawl', 5, ours.first, ours.again);
  site.stop();
}

async function app() {
  const site = await serveCatalogueApp(APP.pages, APP.latencyMs);
  const seed = `${site.origin}/`;
  const ours = await runOurs(seed);
  const peers = await runPeers({ seed, ready: 'main h1', content: 'main' });
  record('App', { ...peers, ...ours }, catalogueCheck(APP.pages));
  compare('App, against Crawlee', 10, peers.crawlee, ours.first);
  compare('App, --render always, against Crawlee', 4, peers.crawlee, ours.always);
  compare('App again, against the first crawl', 5, ours.first, ours.again);
  site.stop();
}

async function docs() {
  const site = await servePythonDocs();
  const seed = `${site.origin}/index.html`;
  const ours = await runOurs(seed);
  const peers = await runPeers({ seed, ready: '[role=main]', content: '[role=main]' });
  // The peers are held against a full load too, so one is made even when only they are timed.
  const { documents } = ours.always ?? (await fullLoad(seed));
  record('Docs', peers, sameWordsCheck(documents));
  record('Docs', ours, sameDocumentCheck(documents));
  compare('Docs, against adaptive Crawlee', 2, peers.adaptive, ours.first);
  compare('Docs again, against the first crawl', 3, ours.first, ours.again);
  site.stop();
}

async function onePage() {
  if (!withOurs || !withPeers) return console.error('one-page is left out: it is only a ratio, and needs both sides.');
  const site = await serveCatalogueApp(APP.pages, APP.latencyMs);
  const [ours, bare] = [[], []];
  for (let round = 0; round < 7; round++) {
    ours.push(await renderCrawl(site.origin, ['--max-pages', '1']));
    bare.push(await barePlaywright({ seed: site.origin, ready: 'main h1' }));
  }
  const [a, b] = [ours, bare].map((all) => all.map(({ seconds }) => seconds).sort((x, y) => x - y)[3]);
  ratios.push([
    `One page (${a.toFixed(2)} s) over a bare script (${b.toFixed(2)} s), medians of 7`,
    'under 1.3',
    (a / b).toFixed(2),
  ]);
  site.stop();
}

printMachine();
if (withPeers) console.log(`Crawlee ${installPeer()}`);
if (maxPages) console.log(`Each crawl stops after about ${maxPages} pages, so its time is mostly that of starting.`);
for (const name of parts) await PARTS[name]();
if (runs.length > 0) printTable(['Run', 'Seconds', 'Pages/s', 'Right', 'CPU s', 'Peak MB', 'Paths'], runs);
if (ratios.length > 0) printTable(['Work', 'Goal', 'Ratio'], ratios);
