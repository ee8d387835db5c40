import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findInstalledBrowser } from '../../dist/visit/browser/find-browser.js';
import { CACHE, ROOT } from '../../scripts/setup/paths.mjs';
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

/** The peer lives in the cache, apart from the product's dependencies. */
export function installPeer() {
  cpSync(join(ROOT, 'bench/peer'), PEER, { recursive: true });
  if (!existsSync(join(PEER, 'node_modules')))
    execSync('npm install --ignore-scripts --no-package-lock', { cwd: PEER, stdio: 'ignore' });
  return JSON.parse(readFileSync(join(PEER, 'node_modules/@crawlee/playwright/package.json'), 'utf8')).version;
}

export async function crawlee(options) {
  const cwd = scratch();
  const file = join(cwd, 'documents.jsonl');
  const run = await measure([join(PEER, 'crawlee.mjs'), JSON.stringify({ ...options, browserPath, file })], { cwd });
  return { ...run, documents: documentsIn(file) };
}

export function barePlaywright(options) {
  return measure([join(PEER, 'bare.mjs'), JSON.stringify({ ...options, browserPath })]);
}
