// Crawls a made-up site of 10,000 pages with 100 links each, and times the report and the map on it.
// Usage: node bench/map.mjs [pages]
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import { readLinkReport } from '../dist/store/link-report.js';
import { findInstalledBrowser } from '../dist/visit/browser/find-browser.js';
import { printMachine, printTable } from './lib/table.mjs';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PAGES = Number(process.argv[2] ?? 10_000);

/** A menu, a page's own children, and other pages picked by a fixed rule. */
function linksOf(number) {
  const links = new Set(Array.from({ length: 20 }, (_, index) => index));
  for (let child = number * 20 + 1; child <= number * 20 + 20 && child < PAGES; child++) links.add(child);
  for (let step = 1; links.size < Math.min(100, PAGES); step++) links.add((number * 613 + step * 7919) % PAGES);
  return [...links].map((to) => `<a href="/${to || ''}">More</a>`).join('');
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
  const rows = [];
  const measure = async (name, cpuMs, work, times = 1) => {
    const [cpuBefore, startedAt] = [await cpuMs(), performance.now()];
    for (let time = 0; time < times; time++) await work(time);
    const spans = [performance.now() - startedAt, (await cpuMs()) - cpuBefore];
    rows.push([name, ...spans.map((spanMs) => Math.round(spanMs / times))]);
  };

  const ownCpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  await measure('Reading the link graph', ownCpuMs, () => readLinkReport(dataDir));

  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await page.goto(map);
  await page.locator('tbody tr').first().waitFor();
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const pageCpuMs = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  };
  const painted = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const inPage = (name, work, times) => measure(name, pageCpuMs, (time) => work(time).then(painted), times);

  await inPage('Loading the page, until the table shows', async () => {
    await page.reload();
    await page.locator('tbody tr').first().waitFor();
  });
  // The layout stops by itself within 8 seconds.
  await page.waitForTimeout(9000);
  await page.mouse.move(400, 400);
  await page.mouse.down();
  await inPage('One frame of panning', (time) => page.mouse.move(405 + time * 5, 400), 40);
  await page.mouse.up();
  await inPage('Sorting by address', () => page.locator('[data-sort=Page]').dispatchEvent('click'));
  await inPage('Selecting a page that all others link to', async () => {
    await page.locator('tbody button').first().dispatchEvent('click');
    await page.locator('.links-in li').first().waitFor();
  });
  printMachine();
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
  printTable(['Step', 'Elapsed, ms', 'CPU, ms'], rows);
} finally {
  await browser.close();
  server.kill();
  site.close();
  await once(server, 'exit');
  rmSync(dataDir, { recursive: true });
}
