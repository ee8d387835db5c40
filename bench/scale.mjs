// Time and memory on large sites. `npm run bench:scale -- static`, `-- again` or `-- rendered` runs only that part.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { renderCrawl, scratch } from './lib/contenders.mjs';
import { catalogue, toHtml } from './lib/content.mjs';
import { serveCatalogueApp, serveStaticCatalogue } from './lib/sites.mjs';
import { printMachine, printTable } from './lib/table.mjs';

const RENDERED_PAGES = 5000;
const BAND = 1000;
const RECRAWLED_PAGES = 20_000;

async function crawlAll(site, pages, flags, options) {
  const run = await renderCrawl(site.origin, ['--max-pages', '0', ...flags], { withDocuments: false, ...options });
  site.stop();
  if (run.result.indexed !== pages) throw new Error(`indexed ${run.result.indexed} of ${pages} pages`);
  return run;
}

async function staticPages() {
  const rows = [];
  for (const pages of [10_000, 100_000]) {
    const { seconds, nodeMb } = await crawlAll(await serveStaticCatalogue(pages), pages, []);
    rows.push([pages, seconds.toFixed(0), ((1000 * seconds) / pages).toFixed(2), nodeMb.toFixed(0)]);
  }
  printTable(['Static pages', 'Seconds', 'ms a page', 'Peak MB of the Node process'], rows);
}

function megabytesIn(folder) {
  const names = readdirSync(folder, { recursive: true });
  return (
    names.reduce((sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0) / 1e6
  );
}

async function unchangedPages() {
  const [site, cwd, dataDir] = [await serveStaticCatalogue(RECRAWLED_PAGES), scratch(), scratch()];
  const rows = [];
  for (const name of ['First', 'Again, unchanged']) {
    let peakMb = 0;
    const onSample = () => (peakMb = Math.max(peakMb, megabytesIn(dataDir)));
    const flags = ['--max-pages', '0', '--data-dir', dataDir];
    const { cpuSeconds, result } = await renderCrawl(site.origin, flags, { cwd, withDocuments: false, onSample });
    if (result.indexed !== RECRAWLED_PAGES) throw new Error(`indexed ${result.indexed} of ${RECRAWLED_PAGES} pages`);
    rows.push([name, cpuSeconds.toFixed(0), peakMb.toFixed(0), megabytesIn(dataDir).toFixed(0)]);
  }
  site.stop();
  const { paths, page } = catalogue(RECRAWLED_PAGES);
  const textBytes = paths.reduce((sum, path) => sum + toHtml(page(path)).replace(/(<[^>]*>)+/g, ' ').length, 0);
  console.log(`${RECRAWLED_PAGES} static pages with ${(textBytes / 1e6).toFixed(0)} MB of text`);
  printTable(['Crawl', 'CPU seconds', 'Peak MB on disk', 'MB on disk afterwards'], rows);
}

async function renderedPages() {
  let done = 0;
  const bands = Array.from({ length: RENDERED_PAGES / BAND }, () => []);
  await crawlAll(await serveCatalogueApp(RENDERED_PAGES, 0), RENDERED_PAGES, ['--render', 'always', '--verbose'], {
    onOutput: (text) => (done += text.split('Fetched:').length - 1),
    onSample: (treeMb) => bands[Math.floor(done / BAND)]?.push(treeMb),
  });
  const rows = bands.map((samples, band) => [
    `${band * BAND + 1} to ${(band + 1) * BAND}`,
    (samples.reduce((a, b) => a + b) / samples.length).toFixed(0),
    Math.max(...samples).toFixed(0),
  ]);
  printTable(['Rendered pages', 'Mean MB of the process tree', 'Peak MB'], rows);
}

const PARTS = { static: staticPages, again: unchangedPages, rendered: renderedPages };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => name in PARTS)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);

printMachine();
for (const name of wanted) await PARTS[name]();
