import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashFiles } from './hash-files.mjs';
import { CACHE, ROOT } from './paths.mjs';

const STAMP = join(CACHE, 'built-from');
const SOURCES = ['src', 'tsconfig.json', 'package-lock.json', 'scripts/build.mjs', 'scripts/build'];

export const BIN = join(ROOT, 'dist', 'cli', 'main.js');

export function hashSources() {
  return hashFiles(ROOT, SOURCES);
}

export function isBuilt() {
  return existsSync(BIN) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === hashSources();
}

/** @param {string} sourceHash What dist/ was built from; empty while it is in no known state. */
export function stamp(sourceHash) {
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(STAMP, sourceHash);
}
