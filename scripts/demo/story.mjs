import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crawl, search } from '../../dist/index.js';
import { serveApp } from '../../fixtures/serve-app.mjs';
import { ROOT } from '../setup/paths.mjs';
import { naiveCrawl } from './naive-crawl.mjs';
import { offerPage } from './offer-page.mjs';

const NAIVE_FETCH_LIMIT = 8;
/** The fixture's port changes. Documents carry this origin, so that a second demo updates those of the first. */
const PUBLIC_URL = 'https://handbook.example';

/** @param {{ meiliUrl?: string, meiliKey?: string }} meili With no URL, only the embedded index is used. */
export async function tellStory(meili) {
  const app = await serveApp(join(ROOT, 'fixtures', 'handbook'));
  const dataDir = await mkdtemp(join(tmpdir(), 'render-crawl-demo-'));
  const seed = `${app.origin}/docs/start`;
  const index = { ...meili, index: 'render-crawl-demo', dataDir };
  const options = { ...index, seeds: [seed], publicUrl: PUBLIC_URL, render: 'always' };

  try {
    console.log(`A client-rendered handbook of four pages, linked in circles, is served at ${app.origin}`);

    console.log('\n1. A naive crawler follows every link');
    await showNaiveCrawl(seed);

    console.log('\n2. render-crawl loads each page once');
    showResult(await crawl({ ...options, onEvent: showPage }));

    console.log('\n3. Search for "timeouts"');
    const { source, hits } = await search({ ...index, query: 'timeouts' });
    if (hits.length === 0) throw new Error(`"timeouts" was not found in ${source}.`);
    console.log(`Search check: ${hits[0].title}`);
    console.log(`Found at ${pathOf(hits[0].url)} by ${source}`);

    console.log('\n4. robots.txt now bars /private/, and the site is crawled again');
    await showHitCount(index, 'roadmap', 'before');
    app.textFiles.set('/robots.txt', 'User-agent: *\nDisallow: /private/\n');
    showResult(await crawl(options));
    await showHitCount(index, 'roadmap', 'after');

    if (process.stdin.isTTY && process.stdout.isTTY && !process.env.CI) {
      console.log('\n5. Try it in a browser, as `render-crawl serve` offers it');
      await offerPage(index);
    }
  } finally {
    await app.stop();
    await rm(dataDir, { recursive: true, force: true });
  }
}

async function showNaiveCrawl(seed) {
  const loaded = [];
  for await (const url of naiveCrawl(seed)) {
    const page = new URL(url).pathname;
    console.log(`Naive fetch ${loaded.length + 1}: ${pathOf(url)}${loaded.includes(page) ? ' (again)' : ''}`);
    if (loaded.push(page) === NAIVE_FETCH_LIMIT) break;
  }
  console.log(`Stopped after ${loaded.length} fetches of only ${new Set(loaded).size} different pages`);
}

function showPage(event) {
  if (event.type === 'page') console.log(`Fetched: ${pathOf(event.url)}`);
}

function showResult({ problem, indexed, failures, targets }) {
  if (problem) throw new Error(problem);
  for (const { name, removed } of targets) {
    for (const { url, reason } of removed) console.log(`Removed from ${name}: ${pathOf(url)} (${reason})`);
  }
  console.log(`Indexed ${indexed} unique pages`);
  console.log(`Failures: ${failures.length}`);
}

async function showHitCount(index, text, when) {
  const { hits } = await search({ ...index, query: text });
  console.log(`Hits for "${text}" ${when}: ${hits.length}`);
}

function pathOf(url) {
  const { pathname, hash } = new URL(url);
  return pathname + hash;
}
