import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isBuilt } from './build-stamp.mjs';
import { ensureDependencies } from './dependencies.mjs';
import { ROOT } from './paths.mjs';
import { ensureProgram, PROGRAMS } from './programs.mjs';
import { messageOf, run, say } from './run.mjs';

/**
 * Makes the checkout ready to run, or says why it cannot and exits. It is silent when there is nothing to do.
 * This runs before any package is installed: a caller loads packages and dist/ afterwards, with `import()`.
 * @param {string[]} [programs] Names from `PROGRAMS`; left out, all of them.
 */
export async function setUp(programs = Object.keys(PROGRAMS)) {
  try {
    checkNodeVersion();
    ensureDependencies();
    ensureBuild();
    for (const [name, program] of Object.entries(PROGRAMS)) {
      if (programs.includes(name)) await ensureProgram(name, program);
    }
  } catch (error) {
    say(messageOf(error));
    process.exit(1);
  }
}

function checkNodeVersion() {
  const least = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    throw new Error(`render-crawl needs Node ${least} or later, and this is ${process.versions.node}.`);
  }
}

function ensureBuild() {
  if (isBuilt()) return;
  say('Building');
  run(process.execPath, ['scripts/build.mjs']);
}
