// Each engine is a function from a query to the addresses of its first hits.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as pagefind from 'pagefind';
import { search } from '../../dist/index.js';
import { StaticIndex } from '../../dist/query/static-index.js';
import { locateProgram } from '../../scripts/setup/locate-program.mjs';
import { ROOT } from '../../scripts/setup/paths.mjs';
import { scratch } from '../lib/contenders.mjs';

export const LIMIT = 3;

// Pagefind's module is made for browsers, and fetches its files by path.
const fetchOverHttp = fetch;
globalThis.fetch = async (url, init) =>
  typeof url === 'string' && url.startsWith('/')
    ? new Response(readFileSync(url.replace(/\?.*/, '')))
    : fetchOverHttp(url, init);
const importPagefind = (folder) =>
  import(`data:text/javascript;base64,${readFileSync(join(folder, 'pagefind.js'), 'base64')}#${folder}`);

export async function startMeilisearch() {
  const binary = locateProgram('meilisearch');
  if (!binary) throw new Error('Meilisearch is not installed. Run `npm run setup`, or set MEILISEARCH_BIN.');
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');

  const server = spawn(binary, ['--http-addr', address, '--no-analytics'], { cwd: scratch(), stdio: 'ignore' });
  server.unref();
  process.prependListener('exit', () => server.kill('SIGKILL'));
  while (!(await fetch(`http://${address}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`${binary} exited with ${server.exitCode}.`);
    await sleep(100);
  }
  return `http://${address}`;
}

export function ours(options) {
  return async (query) => (await search({ ...options, query, limit: LIMIT })).hits.map(({ url }) => url);
}

export async function exportedBox(dataDir) {
  const folder = scratch();
  execFileSync(process.execPath, [
    join(ROOT, 'dist/cli/main.js'),
    'export',
    'search-box',
    '-o',
    folder,
    '--data-dir',
    dataDir,
  ]);
  const readJson = async (path) => JSON.parse(readFileSync(join(folder, path), 'utf8'));
  const index = await StaticIndex.open(await importPagefind(join(folder, 'pagefind')), `${folder}/pagefind/`, readJson);
  return async (text) => (await index.search({ text, limit: LIMIT })).hits.map(({ url }) => url);
}

/** Pagefind with its default settings, on the HTML of the same pages. It searches those in the main language. */
export async function plainPagefind(site, pages) {
  const { index } = await pagefind.createIndex();
  for (const page of pages) {
    const file = [`${page}.html`, join(page, 'index.html')].map((name) => join(site, name)).find(existsSync);
    if (file) await index.addHTMLFile({ url: `/${page}`, content: readFileSync(file, 'utf8') });
  }
  const folder = scratch();
  await index.writeFiles({ outputPath: folder });
  await pagefind.close();
  const instance = (await importPagefind(folder)).createInstance({ basePath: `${folder}/` });
  await instance.options({ baseUrl: '/' });
  return async (text) => {
    const { results } = await instance.search(text);
    return Promise.all(results.slice(0, LIMIT).map(async (result) => (await result.data()).url));
  };
}
