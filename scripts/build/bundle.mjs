import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../setup/paths.mjs';

/** Globals that pages are known to replace. The bundle shadows them before any page script can. */
const GLOBALS = 'Array,Date,Error,Event,Map,Math,Number,Object,Promise,Proxy,Set,String,URL,WeakMap,WeakSet';

/**
 * Methods of arrays, strings and `Object` that pages replace. The bundle keeps each under a hidden second name and
 * calls only that. It renames every property that is spelled so: on a DOM object, write `blob['slice']`.
 */
const METHODS = `assign at entries every filter find findLast flat flatMap includes indexOf join map pop push reduce
  shift slice some sort splice startsWith trim`.split(/\s+/);
const BROWSERS = ['chrome111', 'firefox115', 'safari16.4'];
const ALIAS = '__renderCrawl_';

const PRELUDE = `const {${GLOBALS}}=globalThis;
for (const owner of [Array.prototype, String.prototype, Map.prototype, Set.prototype, Object])
  for (const name of ${JSON.stringify(METHODS)})
    if (owner[name] && !owner['${ALIAS}' + name]) Object.defineProperty(owner, '${ALIAS}' + name, { value: owner[name] });`;

/** Bundles the code that is not imported, but loaded by its file's name: into pages and into threads. */
export function bundle() {
  return Promise.all([bundleInPage(), bundleParserThread(), bundleWebPages(), bundleSearchBoxes(), copyAxe()]);
}

/** The one file of axe-core that a check evaluates in pages. Installed, the package takes 4 MB. */
function copyAxe() {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ['node_modules/axe-core/axe.min.js'],
    outdir: 'dist',
    loader: { '.js': 'copy' },
    metafile: true,
  });
}

/** Each folder src/web/NAME becomes NAME.html, NAME.js and NAME.css in dist/web. */
function bundleWebPages() {
  const web = join(ROOT, 'src', 'web');
  const names = readdirSync(web).filter((name) => existsSync(join(web, name, 'main.ts')));
  return build({
    absWorkingDir: ROOT,
    entryPoints: names.flatMap((name) =>
      ['main.ts', 'index.html'].map((file) => ({ in: join(web, name, file), out: name })),
    ),
    outdir: 'dist/web',
    loader: { '.html': 'copy', '.svg': 'dataurl' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: BROWSERS,
    metafile: true,
  });
}

/** One classic script for each source of hits, with its styles inside. */
function bundleSearchBoxes() {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ['src/web/box/from-*.ts'],
    entryNames: 'box-[name]',
    outdir: 'dist/web',
    loader: { '.css': 'text' },
    bundle: true,
    minify: true,
    format: 'iife',
    target: BROWSERS,
    metafile: true,
  });
}

function bundleParserThread() {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ['src/load/parser-thread.ts'],
    outfile: 'dist/parser-thread.js',
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
}

/** Every document evaluates it, so it is minified. */
function bundleInPage() {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ['src/in-page/main.ts'],
    outfile: 'dist/in-page.js',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'chrome120',
    mangleProps: new RegExp(`^(${METHODS.join('|')})$`),
    mangleCache: Object.fromEntries(METHODS.map((name) => [name, ALIAS + name])),
    banner: { js: `{${PRELUDE}` },
    footer: { js: '}' },
  });
}
