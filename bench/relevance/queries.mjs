// Draws queries from a site's own files. Each is `{ text, wanted }`, where `wanted` lists the pages that answer it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, inflateSync } from 'node:zlib';
import { selectAll, selectOne } from 'css-select';
import { DomUtils, parseDocument } from 'htmlparser2';
import { QUESTIONS } from './questions.mjs';

const PER_KIND = 100;

/** `/library/os.html` and `/Guides/Testing/` are `library/os` and `Guides/Testing`. */
export function pageName(address) {
  return decodeURI(new URL(address, 'http://site/').pathname).replace(/^\/(index\.html$)?|(\/index)?\.html$|\/$/g, '');
}

function parsePage(folder, page) {
  const file = [`${page}.html`, join(page, 'index.html')].map((name) => join(folder, name)).find(existsSync);
  return parseDocument(file ? readFileSync(file, 'utf8') : '');
}

const textOf = (node) =>
  DomUtils.textContent(node)
    .replace(/[¶#\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** For each kind of site, its own index of names, as pairs of a name and a page. */
const NAMES = {
  /** Sphinx's inventory. */
  python(folder) {
    const inventory = readFileSync(join(folder, 'objects.inv'));
    const start = inventory.indexOf('\n', inventory.indexOf('zlib')) + 1;
    const entries = inflateSync(inventory.subarray(start))
      .toString()
      .matchAll(/^(\S+) (?:py|c):\w+ \S+ (\S+)/gm);
    return Array.from(entries, ([, name, address]) => [name, pageName(address)]);
  },
  /** The API as JSON. */
  node(folder, pages) {
    const namesIn = ({ classes = [], methods = [], properties = [], modules = [], globals = [], miscs = [] }) => [
      ...[...classes, ...methods].flatMap(({ textRaw }) => /`(?:new )?([\w.]+)/.exec(textRaw)?.[1] ?? []),
      ...[...classes, ...properties, ...modules, ...globals, ...miscs].flatMap(namesIn),
    ];
    return pages.flatMap((page) => {
      const file = join(folder, `${page}.json.gz`);
      return existsSync(file) ? namesIn(JSON.parse(gunzipSync(readFileSync(file)))).map((name) => [name, page]) : [];
    });
  },
  /** The index at the back of the book. */
  postgres(folder) {
    return selectAll('.indexdiv > dl > dt', parsePage(folder, 'bookindex')).flatMap((entry) => {
      const name = textOf(entry).split(',')[0];
      const below = entry.next?.name === 'dd' ? [entry.next] : [];
      const links = selectOne('a.indexterm', entry) ? selectAll('a.indexterm', [entry, ...below]) : [];
      return links.map(({ attribs }) => [name, pageName(attribs.href)]);
    });
  },
  /** It has no index, so these are the labels of its sidebar. */
  docusaurus(folder, pages) {
    const links = pages.flatMap((page) => selectAll('a.menu__link', parsePage(folder, page)));
    return links.map((link) => [textOf(link), pageName(link.attribs.href)]);
  },
};

/** Without a section's number or a function's parameters, which nobody types. */
function headingsIn(folder, pages) {
  return pages.flatMap((page) =>
    selectAll('h1, h2, h3', parsePage(folder, page)).map((heading) => [
      textOf(heading).replace(/^(?:(?:Chapter|Part|Appendix) )?(?:[A-Z\d]+\.)+ |(?<=\w)\(.*/g, ''),
      page,
    ]),
  );
}

/** A name that stands for more than three pages, as "Examples" does, asks for none of them. */
function draw(pairs, pages, random) {
  const byText = new Map();
  for (const [text, page] of pairs) {
    if (pages.includes(page) && /\p{L}/u.test(text)) byText.set(text, new Set([...(byText.get(text) ?? []), page]));
  }
  const all = [...byText].filter(([, { size }]) => size <= 3).sort(([a], [b]) => (a < b ? -1 : 1));
  const shuffled = all.map(([text, wanted]) => ({ text, wanted: [...wanted], place: random() }));
  return shuffled.sort((a, b) => a.place - b.place).slice(0, PER_KIND);
}

/** `pages` are the names of those that a query may ask for. An odd seed takes the questions that tuning has not seen. */
export function queriesFor(kind, folder, pages, seed) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const questions = Object.entries(QUESTIONS[kind]).filter((_, at) => at % 2 === seed % 2);
  return {
    Names: draw(NAMES[kind](folder, pages), pages, random),
    Headings: draw(headingsIn(folder, pages), pages, random),
    Questions: questions.map(([text, wanted]) => ({ text, wanted: wanted.split(' ') })),
  };
}
