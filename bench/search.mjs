// How long the embedded index takes to answer. `node bench/search.mjs [PAGES]`; 50,000 pages by default.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { search } from '../dist/search/search.js';
import { transaction } from '../dist/store/database.js';
import { openPublishedStore } from '../dist/store/published-store.js';
import { scratch } from './lib/contenders.mjs';
import { PYTHON_DOCS } from './lib/sites.mjs';
import { printMachine, printTable } from './lib/table.mjs';

const PAGES = Number(process.argv[2] ?? 50_000);
const SECTIONS = 4;
const PARAGRAPHS_A_SECTION = 3;
const QUERIES_A_KIND = 100;
const SITES = ['https://a.example', 'https://b.example', 'https://c.example'];
const COMMON_WORDS = 'the a of is to and in for if be that this with python object function module'.split(' ');

let state = 1;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) | 0;
  return Math.floor(((state >>> 0) / 2 ** 32) * limit);
}
const oneOf = (items) => items[below(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const wordsIn = (text) => text.match(/\p{L}+/gu) ?? [];

/** Real headings and paragraphs, so that words and their prefixes are as unevenly common as on a real site. */
function readProse() {
  const folder = join(PYTHON_DOCS, '_sources');
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.txt'));
  const source = files
    .sort((a, b) => (a < b ? -1 : 1))
    .map((file) => readFileSync(join(folder, file), 'utf8').replace(/:[\w:]+:`|`/g, ''));
  const blocks = source.flatMap((text) => text.split(/\n\s*\n/));
  return {
    headings: blocks.flatMap((block) => /^(\p{L}.*)\n[-=^~*]{4,}$/u.exec(block)?.[1] ?? []),
    paragraphs: blocks.filter((block) => /^\s*[A-Z].{100}/s.test(block)).map((block) => block.replace(/\s+/g, ' ')),
  };
}

/** A large site also has a long tail of words that few pages hold. */
function rareWord() {
  return times(3 + below(2), () => oneOf('bcdfghklmnprstvz') + oneOf('aeiou')).join('');
}

function makePage(number, prose) {
  const site = oneOf(SITES);
  const sections = [];
  let content = '';
  for (const heading of times(SECTIONS, () => oneOf(prose.headings))) {
    sections.push({ heading, level: 2, anchor: `s${sections.length}`, offset: content.length });
    content += `${[heading, ...times(PARAGRAPHS_A_SECTION, () => oneOf(prose.paragraphs)), rareWord()].join('\n')}\n`;
  }
  return {
    id: String(number),
    site,
    url: `${site}/${number}`,
    title: `${oneOf(prose.headings)} ${rareWord()}`,
    description: '',
    lang: 'en',
    headings: sections.map(({ heading }) => heading),
    content,
    sections,
    facets: { version: String(below(5)) },
    hash: '',
    textHash: '',
  };
}

async function timed(work) {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  return { result, wallMs: performance.now() - startedAt, cpuMs: (user + system) / 1000 };
}

async function fillIndex(dataDir, pages) {
  const store = openPublishedStore(dataDir);
  const { wallMs, cpuMs } = await timed(() => transaction(store.db, () => pages.forEach((page) => store.put(page))));
  store.close();
  const words = pages.slice(0, 1000).map(({ content }) => wordsIn(content).length);
  console.log(
    `${pages.length} pages of ${(words.reduce((a, b) => a + b) / words.length).toFixed(0)} words,`,
    `indexed in ${(wallMs / 1000).toFixed(1)} s (${(cpuMs / 1000).toFixed(1)} s of CPU)`,
    `into ${(statSync(join(dataDir, 'index.db')).size / 2 ** 20).toFixed(0)} MB`,
  );
}

function makeQueries(pages) {
  const run = (text, most) => {
    const words = wordsIn(text);
    const start = below(Math.max(1, words.length - most));
    return words.slice(start, start + 1 + below(most)).join(' ');
  };
  const ofHeading = () => run(oneOf(oneOf(pages).headings), 3);
  const ofText = () => run(oneOf(pages).content, 4);
  const unfinished = (text) => text.slice(0, 1 + below(text.length));
  const misspelt = () => {
    const word = oneOf(wordsIn(oneOf(pages).content).filter(({ length }) => length >= 6));
    const at = below(word.length);
    return word.slice(0, at) + oneOf('qxjz') + word.slice(at + 1);
  };
  const kinds = {
    "A heading's words": () => ({ text: ofHeading() }),
    'Words of the text': () => ({ text: ofText() }),
    'A heading, while typing': () => ({ text: unfinished(ofHeading()) }),
    'The text, while typing': () => ({ text: unfinished(ofText()) }),
    'A typo': () => ({ text: misspelt() }),
    'Only common words': () => ({ text: times(1 + below(3), () => oneOf(COMMON_WORDS)).join(' ') }),
    'Two filters': () => ({ text: ofText(), site: oneOf(SITES), version: String(below(5)) }),
    'Result pages 2 to 10': () => ({ text: ofHeading(), page: 2 + below(9) }),
  };
  return Object.entries(kinds).map(([kind, make]) => [kind, times(QUERIES_A_KIND, make)]);
}

function rowOf(kind, samples) {
  const percentile = (field, share) =>
    samples
      .map((sample) => sample[field])
      .sort((a, b) => a - b)
      [Math.ceil(share * samples.length) - 1].toFixed(1);
  const found = samples.filter(({ result }) => result.total > 0).length;
  const wall = [0.5, 0.95, 1].map((share) => percentile('wallMs', share));
  return [kind, `${found} of ${samples.length}`, ...wall, percentile('cpuMs', 0.5), percentile('cpuMs', 0.95)];
}

printMachine();
const dataDir = scratch();
const prose = readProse();
const pages = times(PAGES, (number) => makePage(number, prose));
await fillIndex(dataDir, pages);
const queriesByKind = makeQueries(pages);
pages.length = 0;

const rows = [];
const all = [];
for (const [kind, queries] of queriesByKind) {
  const samples = [];
  for (const query of queries) samples.push(await timed(() => search({ ...query, dataDir })));
  rows.push(rowOf(kind, samples));
  all.push(...samples);
}
printTable(
  ['Queries', 'With hits', 'Median ms', 'p95 ms', 'Slowest ms', 'Median CPU ms', 'p95 CPU ms'],
  [...rows, rowOf('All', all)],
);
