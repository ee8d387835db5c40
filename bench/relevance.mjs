// How often the wanted page of the Python documentation is among the first three hits, on both engines.
// `node bench/relevance.mjs [FILE]` takes the documents from a file that `--jsonl` wrote, and else crawls them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Meilisearch } from 'meilisearch';
import { search } from '../dist/index.js';
import { recordsOf } from '../dist/publish/meili/records.js';
import { missingSettings } from '../dist/publish/meili/settings.js';
import { transaction } from '../dist/store/database.js';
import { openPublishedStore } from '../dist/store/published-store.js';
import { locateProgram } from '../scripts/setup/locate-program.mjs';
import { renderCrawl, scratch } from './lib/contenders.mjs';
import { HELD_OUT, TUNING } from './lib/python-queries.mjs';
import { servePythonDocs } from './lib/sites.mjs';
import { printTable } from './lib/table.mjs';

async function readDocuments(file) {
  if (file)
    return readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const site = await servePythonDocs();
  const { documents } = await renderCrawl(site.origin).finally(site.stop);
  return documents;
}

function fillEmbedded(documents) {
  const dataDir = scratch();
  const store = openPublishedStore(dataDir);
  transaction(store.db, () => documents.forEach((document) => store.put(document)));
  store.close();
  return { dataDir };
}

async function startMeilisearch() {
  const binary = locateProgram('meilisearch');
  if (!binary) throw new Error('Meilisearch is not installed. Run `npm run setup`, or set MEILISEARCH_BIN.');
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');

  const server = spawn(binary, ['--http-addr', address, '--no-analytics'], { cwd: scratch(), stdio: 'ignore' });
  server.unref();
  process.prependListener('exit', () => server.kill('SIGKILL'));
  const client = new Meilisearch({ host: `http://${address}`, defaultWaitOptions: { timeout: 0 } });
  while (!(await client.isHealthy())) {
    if (server.exitCode !== null) throw new Error(`${binary} exited with ${server.exitCode}.`);
    await sleep(100);
  }
  return client;
}

async function fillMeilisearch(documents) {
  const client = await startMeilisearch();
  const index = client.index('pages');
  const settings = missingSettings({}, { facets: new Set(), hasParts: true }, true);
  for (const { error } of [
    await index.updateSettings(settings).waitTask(),
    await index.addDocuments(documents.flatMap(recordsOf), { primaryKey: 'id' }).waitTask(),
  ]) {
    if (error) throw new Error(error.message);
  }
  return { meiliUrl: client.config.host };
}

/** Counted from 1; `Infinity` beyond the first ten. */
async function placeOf(wanted, text, engine) {
  const { hits } = await search({ ...engine, query: text });
  return hits.findIndex(({ url }) => new URL(url).pathname === `/${wanted}.html`) + 1 || Infinity;
}

const documents = (await readDocuments(process.argv[2])).map((document) => ({ ...document, facets: {} }));
const engines = { Embedded: fillEmbedded(documents), Meilisearch: await fillMeilisearch(documents) };
console.log(`${documents.length} pages`);

const scores = [];
const misses = [];
for (const [set, kinds] of Object.entries({ Tuning: TUNING, 'Held out': HELD_OUT })) {
  const queries = Object.values(kinds).flatMap(Object.entries);
  for (const [name, engine] of Object.entries(engines)) {
    const places = [];
    for (const [text, wanted] of queries) {
      const place = await placeOf(wanted, text, engine);
      places.push(place);
      if (place > 3) misses.push([set, name, text, wanted, place > 10 ? 'over 10' : place]);
    }
    const within = (most) => {
      const count = places.filter((place) => place <= most).length;
      return `${count} (${((100 * count) / places.length).toFixed(0)}%)`;
    };
    scores.push([`${set} (${queries.length})`, name, within(1), within(3), within(10)]);
  }
}
printTable(['Queries', 'Engine', 'First', 'In the first 3', 'In the first 10'], scores);
printTable(['Queries', 'Engine', 'Missed query', 'Wanted page', 'Its place'], misses);
