// A real worker, but for its browser: it answers at once with the snapshot that a page of the catalogue would give.
import { Mark } from '../../dist/model/snapshot.js';
import { runWorker } from '../../dist/visit/remote/worker.js';
import { catalogue } from './content.mjs';

const { redis, tabs, size, menuLinks } = JSON.parse(process.argv[2]);
const site = catalogue(size);

function block(tag, className, ...children) {
  return { tag, attrs: className ? { class: className } : {}, children, marks: Mark.box | Mark.block };
}

function list(links, origin) {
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

function snapshotOf(url) {
  const { origin, pathname } = new URL(url);
  const page = site.page(pathname);
  if (!page) return undefined;
  const menu = site.paths.slice(0, menuLinks).map((to) => ({ to, label: `Go to ${to}` }));
  const sections = page.sections.map(({ heading, paragraphs }) =>
    block('section', 'prose', block('h2', 'prose__heading', heading), ...paragraphs.map(paragraph)),
  );
  const main = block('main', 'content', block('h1', '', page.title), ...sections, list(page.links, origin));
  const head = { ...block('head', '', block('title', '', page.title)), marks: Mark.hidden };
  return { url, root: block('html', '', head, block('body', '', block('nav', 'menu', list(menu, origin)), main)) };
}

async function visit({ url, path }) {
  const common = { url, path, hops: [], durationMs: 0, headers: { 'content-type': 'text/html' } };
  const snapshot = snapshotOf(url);
  if (!snapshot) return { ...common, kind: 'answered', status: 404 };
  const resources = ['/assets/app.js', '/assets/vendor.js', '/assets/app.css', `/api${new URL(url).pathname}`].map(
    (target) => ({ url: new URL(target, url).href, method: 'GET', type: 'data', own: true, status: 200 }),
  );
  return { ...common, kind: 'loaded', status: 200, address: url, snapshot, resources, errors: [], routes: [] };
}

const sample = JSON.stringify(await visit({ url: `http://127.0.0.1:10000${site.paths.at(-1)}`, path: 'full' }));
const log = (_level, message) => message.includes('is ready') && console.log(sample.length);
process.stdin.resume().on('end', () => process.exit());
await runWorker({ redis, tabs, log, createVisitor: () => ({ visit, async close() {} }) }, new AbortController().signal);
