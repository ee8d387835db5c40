// Crawls a made-up site of 10,000 pages with 100 links each, and times the report and the map on it.
// Usage: node bench/map.mjs [pages]
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import { findInstalledBrowser } from '../dist/visit/browser/find-browser.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PAGES = Number(process.argv[2] ?? 10_000);

/** A menu, a page's own children, and other pages picked by a fixed rule. */
function linksOf(number) {
  const links = new Set(Array.from({ length: 20 }, (_, index) => index));
  for (let child = number * 20 + 1; child <= number * 20 + 20 && child < PAGES; child++) links.add(child);
  for (let step = 1; links.size < Math.min(100, PAGES); step++) links.add((number * 613 + step * 7919) % PAGES);
  return [...links].map((to) => `<a href="/${to || ''}">More</a>`).join('');
}

async function timed(name, work) {
  const startedAt = performance.now();
  await work();
  console.log(`${name.padEnd(44)}${Math.round(performance.now() - startedAt)} ms`);
}

/** Gives the median time between the frames that are drawn while `work` runs. */
async function frames(page, name, work) {
  const times = await page.evaluateHandle(() => {
    const list = [];
    requestAnimationFrame(function note(atMs) {
      list.push(atMs);
      requestAnimationFrame(note);
    });
    return list;
  });
  await work();
  const gaps = (await times.jsonValue()).map((atMs, index, all) => atMs - all[index - 1]).slice(1);
  gaps.sort((a, b) => a - b);
  const at = (share) => Math.round(gaps[Math.floor(gaps.length * share)]);
  console.log(`${name.padEnd(44)}${at(0.5)} ms a frame, ${at(0.95)} ms at the 95th percentile`);
}

const site = createServer(({ url }, res) => {
  const number = Number(url.slice(1));
  if (!(number < PAGES) || number % 200 === 199) return res.writeHead(404).end();
  res.setHeader('content-type', 'text/html');
  res.end(`<title>Page ${number}</title><nav>${linksOf(number)}</nav><main>All about page ${number}.</main>`);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const dataDir = mkdtempSync(join(tmpdir(), 'render-crawl-bench-'));
const flags = ['--no-meili', '--data-dir', dataDir];
const run = (...args) => promisify(execFile)(process.execPath, [MAIN, ...args, ...flags], { maxBuffer: 2 ** 28 });
const server = spawn(process.execPath, [MAIN, 'serve', '--port', '0', ...flags]);
const [map] = /http:\S+\/map/.exec(String(await once(server.stdout, 'data')));
const browser = await chromium.launch({ executablePath: await findInstalledBrowser({ headed: false }) });

try {
  await run(`http://127.0.0.1:${site.address().port}`, '--render', 'never', '--max-pages', '0');
  await timed('report --json', () => run('report', '--json'));

  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const load = async () => {
    await page.goto(map);
    await page.locator('tbody tr').first().waitFor();
  };
  await timed('First load, until the table shows', load);
  await timed('Later load', load);
  await frames(page, 'While the layout settles', () => page.waitForTimeout(3000));
  await page.waitForTimeout(6000);
  await frames(page, 'While panning', async () => {
    await page.mouse.move(400, 400);
    await page.mouse.down();
    await page.mouse.move(600, 450, { steps: 60 });
    await page.mouse.up();
  });
  await timed('Sorting by address', () =>
    page.getByRole('button', { name: 'Page', exact: true }).dispatchEvent('click'),
  );
  await timed('Selecting a page that all others link to', async () => {
    await page.locator('tbody button').first().dispatchEvent('click');
    await page.locator('.links-in li').first().waitFor();
  });
} finally {
  await browser.close();
  server.kill();
  site.close();
  await once(server, 'exit');
  rmSync(dataDir, { recursive: true });
}
