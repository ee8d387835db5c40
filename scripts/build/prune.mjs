import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../setup/paths.mjs';
import { LICENCES } from './licences.mjs';

const DIST = join(ROOT, 'dist');
const BUNDLED = /^(axe\.min\.js$|in-page\.js$|parser-thread\.js$|pdf-reader\.js\.gz$|web\b)/;

/**
 * Removes what has no source any more, and the declarations that a user of the library never reaches.
 * Emptying dist/ before a build would be simpler, but would break a crawl or a test that is running from it.
 */
export function pruneOutput() {
  const declarations = reachedFrom(join(DIST, 'index.d.ts'), new Set());
  for (const path of readdirSync(DIST, { recursive: true, encoding: 'utf8' })) {
    const isWanted = path.endsWith('.d.ts')
      ? declarations.has(join(DIST, path))
      : BUNDLED.test(path) || path === LICENCES || existsSync(join(ROOT, 'src', path.replace(/\.js$/, '.ts')));
    if (!isWanted) rmSync(join(DIST, path), { recursive: true, force: true });
  }
}

/**
 * @param {string} file
 * @param {Set<string>} reached
 */
function reachedFrom(file, reached) {
  if (reached.has(file)) return reached;
  reached.add(file);
  for (const [, module] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()["'](\..+?)\.[jt]s["']/g)) {
    reachedFrom(join(dirname(file), `${module}.d.ts`), reached);
  }
  return reached;
}
