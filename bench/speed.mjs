// render-crawl against two of Crawlee's crawlers, side by side: `npm run bench -- [part...] [flags]`.
//
//   hydrated app docs one-page   run only these parts
//   --only <name,...>            run only these contenders, and leave out the ratios that need others:
//                                `ours` (or `default`, `always`, `again`) and `peers` (or `crawlee`, `adaptive`)
//   --peer-concurrency <n>       give the peers this concurrency, and skip the trials that find their best
//   --max-pages <n>              stop each crawl early, to try the benchmark itself

import { catalogueCheck, handbookCheck, sameDocumentCheck, sameWordsCheck } from './lib/checks.mjs';
import { barePlaywright, installPeer, renderCrawl } from './lib/contenders.mjs';
import { serveCatalogueApp, serveHandbook, servePythonDocs } from './lib/sites.mjs';
import { readOptions } from './lib/speed-options.mjs';
import { SpeedReport } from './lib/speed-report.mjs';
import { fullLoad, runOurs, runPeers } from './lib/speed-runs.mjs';
import { printMachine } from './lib/table.mjs';

const APP = { pages: 600, latencyMs: 50 };
const ONE_PAGE_ROUNDS = 7;

const PARTS = { hydrated, app, docs, 'one-page': onePage };
const options = readOptions(Object.keys(PARTS));
const report = new SpeedReport(options);

/** Every site gets the same ratios, and some of them have a goal there. */
function compare(site, { first, always, again, crawlee, adaptive }, goals) {
  report.addRatio(`${site}, against Crawlee`, crawlee, first, goals.crawlee);
  report.addRatio(`${site}, against adaptive Crawlee`, adaptive, first, goals.adaptive);
  report.addRatio(`${site}, against --render always`, always, first);
  report.addRatio(`${site} with --render always, against Crawlee`, crawlee, always, goals.always);
  report.addRatio(`${site} again, against the first crawl`, first, again, goals.again);
}

async function hydrated() {
  const site = await serveHandbook();
  const seed = `${site.origin}/`;
  const content = '.theme-doc-markdown';
  // Until hydration has ended, a page lacks its browser-only text and may have the wrong title. Raw HTML never matches
  // that selector, which would keep the adaptive crawler in the browser.
  const selectors = { content, ready: `[data-has-hydrated=true] ${content}`, readyInHtml: content };
  const ours = await runOurs(seed, options);
  const peers = await runPeers(seed, selectors, options);
  report.addPeers('Hydrated', peers, handbookCheck());
  report.addRuns('Hydrated', ours, handbookCheck());
  compare('Hydrated', { ...ours, ...peers }, { crawlee: 5, adaptive: 1, again: 5 });
  site.stop();
}

async function app() {
  const site = await serveCatalogueApp(APP.pages, APP.latencyMs);
  const seed = `${site.origin}/`;
  const ours = await runOurs(seed, options);
  const peers = await runPeers(seed, { content: 'main', ready: 'main h1' }, options);
  report.addPeers('App', peers, catalogueCheck(APP.pages));
  report.addRuns('App', ours, catalogueCheck(APP.pages));
  compare('App', { ...ours, ...peers }, { crawlee: 10, always: 4, again: 5 });
  site.stop();
}

async function docs() {
  const site = await servePythonDocs();
  const seed = `${site.origin}/index.html`;
  const ours = await runOurs(seed, options);
  const peers = await runPeers(seed, { content: '[role=main]', ready: '[role=main]' }, options);
  // Every contender is held against a full load, so one is made even when it is not timed.
  const { documents } = ours.always ?? (await fullLoad(seed, options));
  report.addPeers('Docs', peers, sameWordsCheck(documents));
  report.addRuns('Docs', ours, sameDocumentCheck(documents));
  compare('Docs', { ...ours, ...peers }, { adaptive: 2, again: 3 });
  site.stop();
}

async function onePage() {
  const site = await serveCatalogueApp(APP.pages, APP.latencyMs);
  const rounds = { ours: [], bare: [] };
  for (let round = 0; round < ONE_PAGE_ROUNDS; round++) {
    rounds.ours.push(await renderCrawl(site.origin, ['--max-pages', '1']));
    rounds.bare.push(await barePlaywright({ seed: site.origin, ready: 'main h1' }));
  }
  const median = (runs) => runs.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
  const [ours, bare] = [median(rounds.ours), median(rounds.bare)];
  const work = `One page (${ours.seconds.toFixed(2)} s) over a bare script (${bare.seconds.toFixed(2)} s)`;
  report.addRatio(`${work}, medians of ${ONE_PAGE_ROUNDS}`, ours, bare, 'under 1.3');
  site.stop();
}

printMachine();
if (options.parts.includes('one-page') || ['crawlee', 'adaptive'].some((peer) => options.contenders.has(peer)))
  console.log(`Crawlee ${installPeer()}`);
if (options.maxPages)
  console.log(`Each crawl stops after about ${options.maxPages} pages, so its time is mostly that of starting.`);
for (const name of options.parts) await PARTS[name]();
report.print();
