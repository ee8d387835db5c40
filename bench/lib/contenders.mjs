import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findInstalledBrowser } from '../../dist/visit/browser/find-browser.js';
import { CACHE, ROOT } from '../../scripts/setup/paths.mjs';
import { installInCache } from './install.mjs';
import { measure } from './measure.mjs';

const PEER = join(CACHE, 'peer');
const browserPath = await findInstalledBrowser({ headed: false });

/** A folder that is removed when the benchmark ends. */
export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'render-crawl-bench-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
process.setMaxListeners(0);

function documentsIn(file) {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The built command, with no flags but those for its output. Crawling in the same `cwd` again is a re-crawl. */
export async function renderCrawl(seed, flags = [], { cwd = scratch(), withDocuments = true, ...options } = {}) {
  const file = join(cwd, 'documents.jsonl');
  const output = [
    '--json',
    ...(flags.includes('--meili-url') ? [] : ['--no-meili']),
    ...(withDocuments ? ['--jsonl', file] : []),
  ];
  const run = await measure([join(ROOT, 'dist/cli/main.js'), seed, ...flags, ...output], { cwd, ...options });
  return { ...run, result: JSON.parse(run.stdout), documents: withDocuments ? documentsIn(file) : [] };
}

/** Returns the version of Crawlee. */
export function installPeer() {
  installInCache('peer');
  return JSON.parse(readFileSync(join(PEER, 'node_modules/@crawlee/playwright/package.json'), 'utf8')).version;
}

async function peer(script, options) {
  const cwd = scratch();
  const file = join(cwd, 'documents.jsonl');
  const run = await measure([join(PEER, script), JSON.stringify({ ...options, browserPath, file })], { cwd });
  return { ...run, documents: documentsIn(file) };
}

export function crawlee(options) {
  return peer('crawlee.mjs', options);
}

export async function adaptiveCrawlee(options) {
  const run = await peer('adaptive.mjs', options);
  // Crawlee's log shares the stream, so the result is the last line.
  return { ...run, result: JSON.parse(run.stdout.trim().split('\n').at(-1)) };
}

export function barePlaywright(options) {
  return measure([join(PEER, 'bare.mjs'), JSON.stringify({ ...options, browserPath })]);
}
