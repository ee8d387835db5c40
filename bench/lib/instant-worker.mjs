// A real worker, but for its browser: it answers at once with what a page of the catalogue would give. It extracts all
// pages beforehand, since a real worker does that on a machine of its own and takes no processor from the crawl.
import { createExtractor } from '../../dist/extract/extractor.js';
import { writtenHrefs } from '../../dist/extract/links.js';
import { Mark } from '../../dist/model/snapshot.js';
import { runWorker } from '../../dist/visit/remote/worker.js';
import { catalogue } from './content.mjs';

const { redis, tabs, origin, size, menuLinks } = JSON.parse(process.argv[2]);
const site = catalogue(size);

function block(tag, className, ...children) {
  return { tag, attrs: className ? { class: className } : {}, children, marks: Mark.box | Mark.block };
}

function list(links) {
  const item = ({ to, label }) => ({
    tag: 'a',
    attrs: { class: 'link', href: origin + to },
    children: [label],
    marks: 0,
  });
  return block('ul', 'list list--plain', ...links.map((link) => block('li', 'list__item', item(link))));
}

/** Sentences with inline markup, as documentation has it. */
function paragraph(text) {
  const runs = text.match(/(\S+ ?){1,6}/g);
  const emphasis = (run) => ({ tag: 'em', attrs: { class: 'term' }, children: [run], marks: 0 });
  return block('p', 'prose__text', ...runs.map((run, index) => (index % 2 ? emphasis(run) : run)));
}

function snapshotOf(path) {
  const [url, page] = [origin + path, site.page(path)];
  const menu = site.paths.slice(0, menuLinks).map((to) => ({ to, label: `Go to ${to}` }));
  const sections = page.sections.map(({ heading, paragraphs }) =>
    block('section', 'prose', block('h2', 'prose__heading', heading), ...paragraphs.map(paragraph)),
  );
  const main = block('main', 'content', block('h1', '', page.title), ...sections, list(page.links));
  const head = { ...block('head', '', block('title', '', page.title)), marks: Mark.hidden };
  return { url, root: block('html', '', head, block('body', '', block('nav', 'menu', list(menu)), main)) };
}

const extract = await createExtractor({ remove: [] });
const extractedByUrl = new Map(
  site.paths.map((path) => {
    const snapshot = snapshotOf(path);
    return [snapshot.url, { extraction: extract(snapshot), hrefs: writtenHrefs(snapshot.root) }];
  }),
);

async function visit({ url, path }) {
  const common = { url, path, hops: [], durationMs: 0, headers: { 'content-type': 'text/html' } };
  const extracted = extractedByUrl.get(url);
  if (!extracted) return { ...common, kind: 'answered', status: 404 };
  const resources = ['/assets/app.js', '/assets/vendor.js', '/assets/app.css', `/api${new URL(url).pathname}`].map(
    (target) => ({ url: new URL(target, url).href, method: 'GET', type: 'data', own: true, status: 200 }),
  );
  return { ...common, kind: 'loaded', status: 200, address: url, extracted, resources, errors: [], routes: [] };
}

const sample = JSON.stringify(await visit({ url: origin + site.paths.at(-1), path: 'full' }));
const log = (_level, message) => message.includes('is ready') && console.log(sample.length);
process.stdin.resume().on('end', () => process.exit());
await runWorker({ redis, tabs, log, createVisitor: () => ({ visit, async close() {} }) }, new AbortController().signal);
