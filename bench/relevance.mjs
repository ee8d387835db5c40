// How often the wanted page is the first hit, or among the first three, in each engine and in Pagefind.
// `node bench/relevance.mjs [--seed N] [--misses] KIND=FOLDER...`, where KIND is python, node, postgres or docusaurus.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { renderCrawl, scratch } from './lib/contenders.mjs';
import { PYTHON_DOCS, serveFolder } from './lib/sites.mjs';
import { printTable } from './lib/table.mjs';
import { exportedBox, ours, plainPagefind, startMeilisearch } from './relevance/engines.mjs';
import { pageName, queriesFor } from './relevance/queries.mjs';

/** No query asks for these: indexes, Node's all-in-one page, and the old version and the translation. */
const UNWANTED = /^(?:genindex.*|py-modindex|contents|bookindex|all)$|^(?:v4|de)(?:\/|$)/;

const { values, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '3' }, misses: { type: 'boolean' } },
  allowPositionals: true,
});
const sites = (positionals.length > 0 ? positionals : [`python=${PYTHON_DOCS}`]).map((site) => site.split('='));
const meiliUrl = await startMeilisearch();

const [scores, misses] = [[], []];
for (const [kind, folder] of sites) {
  const [cwd, site] = [scratch(), await serveFolder(folder)];
  const flags = ['--meili-url', meiliUrl, '--index', kind, '--render', 'never'];
  const { documents } = await renderCrawl(site.origin, flags, { cwd }).finally(site.stop);
  const pages = documents.map(({ url }) => pageName(url));
  const wantable = pages.filter((page) => !UNWANTED.test(page));
  const dataDir = join(cwd, '.render-crawl');
  const engines = {
    Embedded: ours({ dataDir }),
    Meilisearch: ours({ meiliUrl, index: kind }),
    'Exported box': await exportedBox(dataDir),
    Pagefind: await plainPagefind(
      folder,
      documents.filter(({ lang }) => lang !== 'de').map(({ url }) => pageName(url)),
    ),
  };

  const queries = queriesFor(kind, folder, wantable, Number(values.seed));
  for (const [engine, ask] of Object.entries(engines)) {
    const [cells, all] = [[], []];
    for (const some of Object.values(queries)) {
      const places = [];
      for (const { text, wanted } of some) {
        const hits = (await ask(text)).map(pageName);
        places.push(hits.findIndex((page) => wanted.includes(page)));
        if (places.at(-1) !== 0) misses.push([kind, engine, text, wanted.join(' '), hits.join(' ')]);
      }
      cells.push(`${places.filter((place) => place === 0).length} of ${places.length}`);
      all.push(...places);
    }
    const share = (test) => `${((100 * all.filter(test).length) / all.length).toFixed(1)}%`;
    scores.push([kind, engine, ...cells, share((place) => place === 0), share((place) => place >= 0)]);
  }
}
printTable(
  ['Site', 'Engine', 'Names first', 'Headings first', 'Questions first', 'All first', 'In the first 3'],
  scores,
);
if (values.misses) printTable(['Site', 'Engine', 'Query', 'Wanted', 'First hits'], misses);
