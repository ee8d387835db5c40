// How many pages a second one crawl's process can feed to workers that answer at once, through a real Redis.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { crawl } from '../dist/index.js';
import { locateProgram } from '../scripts/setup/locate-program.mjs';
import { scratch } from './lib/contenders.mjs';
import { serveStaticCatalogue } from './lib/sites.mjs';
import { printMachine, printTable } from './lib/table.mjs';

const WORKERS = 2;
const TABS = 64;
const SITES = [
  { size: 5000, menuLinks: 50 },
  { size: 1000, menuLinks: 500 },
];
const WORKER = fileURLToPath(new URL('lib/instant-worker.mjs', import.meta.url));

/** Resolves with what the program has printed once that matches. */
async function start(command, args, ready) {
  const child = spawn(command, args, { cwd: scratch(), stdio: ['pipe', 'pipe', 'inherit'] });
  process.on('exit', () => child.kill());
  const printed = await new Promise((resolve, reject) => {
    child.stdout.setEncoding('utf8').on('data', (text) => ready.test(text) && resolve(text));
    child.on('close', () => reject(new Error(`${command} ended before it was ready.`)));
  });
  return { printed, stop: () => child.kill() };
}

async function startRedis() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  return { ...(await start(locateProgram('redis-server'), args, /Ready to accept/)), url: `redis://127.0.0.1:${port}` };
}

async function cpuMsOfRedis(url) {
  const client = new Redis(url);
  const info = await client.info('cpu');
  client.disconnect();
  return 1000 * [...info.matchAll(/^used_cpu_(?:sys|user):(.*)/gm)].reduce((sum, [, time]) => sum + Number(time), 0);
}

function clocks() {
  const { user, system } = process.cpuUsage();
  return { wallMs: performance.now(), cpuMs: (user + system) / 1000 };
}

async function feed({ size, menuLinks }) {
  // The site itself is asked only for robots.txt and a sitemap.
  const [redis, site] = await Promise.all([startRedis(), serveStaticCatalogue(1)]);
  const options = JSON.stringify({ redis: redis.url, tabs: TABS, origin: site.origin, size, menuLinks });
  const workers = await Promise.all(
    Array.from({ length: WORKERS }, () => start(process.execPath, [WORKER, options], /\d/)),
  );

  const at = {};
  const onEvent = (event) => {
    if (event.type !== 'page') return;
    at.first ??= clocks();
    if (event.progress.done === size) at.last = clocks();
  };
  const job = { seeds: [site.origin], redis: redis.url, render: 'always', maxPages: 0, dataDir: scratch() };
  const { indexed } = await crawl({ ...job, onEvent });
  const end = clocks();
  const redisMs = await cpuMsOfRedis(redis.url);
  for (const { stop } of [...workers, site, redis]) stop();
  if (indexed !== size) throw new Error(`indexed ${indexed} of ${size} pages`);

  const perPage = (ms) => (ms / size).toFixed(2);
  return [
    size,
    (Number(workers[0].printed) / 1000).toFixed(0),
    menuLinks,
    ((1000 * size) / (at.last.wallMs - at.first.wallMs)).toFixed(0),
    perPage(at.last.cpuMs - at.first.cpuMs),
    perPage(redisMs),
    perPage(end.cpuMs - at.last.cpuMs),
  ];
}

// So that Redis is stopped and the folders are removed.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

printMachine();
const rows = [];
for (const site of SITES) rows.push(await feed(site));
printTable(
  ['Pages', 'kB a page', 'Menu links', 'Pages a second', 'CPU ms a page', 'in Redis', 'to publish afterwards'],
  rows,
);
