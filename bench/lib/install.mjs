import { execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, ROOT } from '../../scripts/setup/paths.mjs';

/** Calls `make` unless it has succeeded for the same `inputs` before, as the file `stamp` records. */
export function unlessDone(stamp, inputs, make) {
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === inputs) return;
  make();
  writeFileSync(stamp, inputs);
}

/** Copies a folder of bench/ to the cache and installs its packages there, apart from the product's dependencies. */
export function installInCache(name) {
  const folder = join(CACHE, name);
  cpSync(join(ROOT, 'bench', name), folder, { recursive: true });
  unlessDone(join(folder, 'node_modules/.installed-from'), readFileSync(join(folder, 'package.json'), 'utf8'), () => {
    console.error(`Installing the packages of bench/${name}.`);
    execSync('npm install --ignore-scripts --no-package-lock --no-audit --no-fund', { cwd: folder, stdio: 'pipe' });
  });
  return folder;
}
