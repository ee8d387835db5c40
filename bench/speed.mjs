// render-crawl against Crawlee, side by side. `npm run bench -- app docs one-page` runs only those parts.

import { barePlaywright, crawlee, installPeer, renderCrawl, scratch } from './lib/contenders.mjs';
import { catalogue } from './lib/content.mjs';
import { serveCatalogueApp, servePythonDocs } from './lib/sites.mjs';
import { printMachine, printTable } from './lib/table.mjs';

const APP = { pages: 600, latencyMs: 50 };
const PEER_CONCURRENCIES = [3, 6, 10];
const TRIAL_PAGES = 40;

const runs = [];
const ratios = [];

function record(name, run, recall) {
  const paths = Object.entries(run.result?.paths ?? {}).filter(([, count]) => count > 0);
  const byRole = Object.entries(run.cpuByRole).filter(([, seconds]) => seconds >= 0.5);
  runs.push([
    name,
    run.seconds.toFixed(1),
    (run.documents.length / run.seconds).toFixed(1),
    recall,
    `${run.cpuSeconds.toFixed(0)} (${byRole.map(([role, seconds]) => `${role} ${seconds.toFixed(0)}`).join(', ')})`,
    run.treeMb.toFixed(0),
    paths.map(([path, count]) => `${count} ${path}`).join(', '),
  ]);
  console.error(runs.at(-1).join('  '));
}

function compare(work, goal, slower, faster) {
  ratios.push([work, goal, (slower.seconds / faster.seconds).toFixed(1)]);
}

/** The peer at the concurrency that does best in a short trial. */
async function bestOfPeer(options) {
  let best = { rate: 0 };
  for (const concurrency of PEER_CONCURRENCIES) {
    const trial = await crawlee({ ...options, concurrency, maxPages: TRIAL_PAGES });
    const rate = trial.documents.length / trial.seconds;
    if (rate > best.rate) best = { rate, concurrency };
  }
  return {
    ...(await crawlee({ ...options, concurrency: best.concurrency })),
    name: `Crawlee, concurrency ${best.concurrency}`,
  };
}

function recallOf({ documents }, paths, isRight) {
  const byPath = new Map(documents.map((document) => [new URL(document.url).pathname, document]));
  return `${paths.filter((path) => byPath.has(path) && isRight(byPath.get(path), path)).length}/${paths.length}`;
}

/** A first crawl and a second in the same data directory, which must find nothing to write. */
async function crawlTwice(seed) {
  const cwd = scratch();
  const runs = [await renderCrawl(seed, [], { cwd }), await renderCrawl(seed, [], { cwd })];
  const [{ added, changed, removed }] = runs[1].result.targets;
  if (added.length + changed.length + removed.length > 0) throw new Error('the second crawl changed documents');
  return runs;
}

async function app() {
  const site = await serveCatalogueApp(APP.pages, APP.latencyMs);
  const truth = catalogue(APP.pages);
  const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
  const isRight = ({ title, content }, path) => {
    const page = truth.page(path);
    const texts = [
      page.title,
      ...page.sections.flatMap(({ heading, paragraphs }) => [heading, ...paragraphs]),
      ...page.links.map(({ label }) => label),
    ];
    return title === page.title && squeeze(content) === texts.join(' ');
  };

  const [first, again] = await crawlTwice(site.origin);
  const always = await renderCrawl(site.origin, ['--render', 'always']);
  const peer = await bestOfPeer({ seed: `${site.origin}/`, ready: 'main h1', content: 'main' });
  for (const [name, run] of Object.entries({ [peer.name]: peer, default: first, '--render always': always, again })) {
    record(`App: ${name}`, run, recallOf(run, truth.paths, isRight));
  }
  compare('App, default flags, against Crawlee', 10, peer, first);
  compare('App, --render always, against Crawlee', 4, peer, always);
  compare('App again, against the first crawl', 5, first, again);
  site.stop();
}

async function docs() {
  const site = await servePythonDocs();
  const seed = `${site.origin}/index.html`;
  const [first, again] = await crawlTwice(seed);
  const always = await renderCrawl(seed, ['--render', 'always']);
  const peer = await bestOfPeer({ seed, ready: '[role=main]', content: '[role=main]' });

  // There is no list of these pages' text. Ours must equal a full load's, and the peer's must not be empty.
  const full = new Map(always.documents.map((document) => [new URL(document.url).pathname, document]));
  record(
    `Docs: ${peer.name}`,
    peer,
    recallOf(peer, [...full.keys()], ({ content }) => content.trim() !== ''),
  );
  for (const [name, run] of Object.entries({ default: first, '--render always': always, again })) {
    record(
      `Docs: ${name}`,
      run,
      recallOf(run, [...full.keys()], ({ hash }, path) => hash === full.get(path).hash),
    );
  }
  compare('Docs, default flags, against Crawlee', 10, peer, first);
  compare('Docs again, against the first crawl', 3, first, again);
  site.stop();
}

async function onePage() {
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

const PARTS = { app, docs, 'one-page': onePage };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => name in PARTS)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);

printMachine();
console.log(`Crawlee ${installPeer()}`);
for (const name of wanted) await PARTS[name]();
printTable(['Run', 'Seconds', 'Pages/s', 'Right', 'CPU s', 'Peak MB', 'Paths'], runs);
printTable(['Work', 'Goal', 'Ratio'], ratios);
