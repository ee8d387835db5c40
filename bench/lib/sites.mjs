import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildApp } from '../../fixtures/build-app.mjs';
import { BUILT_FOR, buildHandbook } from './build-handbook.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const PYTHON_DOCS = process.env.PYTHON_DOCS ?? '/usr/share/doc/python3.11/html';

async function serve(options) {
  const child = spawn(process.execPath, [here('site-process.mjs'), JSON.stringify(options)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [line] = await once(child.stdout, 'data');
  return { origin: String(line).trim(), stop: () => child.stdin.end() };
}

/** The catalogue as a client-rendered React Router app. */
export async function serveCatalogueApp(size, latencyMs) {
  return serve({ kind: 'app', folder: await buildApp(here('../catalogue')), size, latencyMs });
}

export function serveStaticCatalogue(size) {
  return serve({ kind: 'static', size });
}

/** The handbook as a Docusaurus site: rendered at build time, and hydrated in the browser. */
export function serveHandbook() {
  return serve({ kind: 'folder', folder: buildHandbook(), builtFor: BUILT_FOR });
}

export function servePythonDocs() {
  if (!existsSync(PYTHON_DOCS))
    throw new Error("Install Debian's python3.11-doc, or name its html folder in PYTHON_DOCS.");
  return serve({ kind: 'folder', folder: PYTHON_DOCS });
}

export function serveFolder(folder) {
  return serve({ kind: 'folder', folder });
}
