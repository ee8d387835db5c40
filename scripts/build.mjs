// Compiles src/ to dist/ and bundles the code that runs in browsers.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.mjs';
import { BIN, hashSources, stamp } from './setup/build-stamp.mjs';
import { ROOT } from './setup/paths.mjs';

const BUNDLED = /^(in-page\.js$|parser-thread\.js$|web\b)/;

const sourceHash = hashSources();
stamp('');
removeStaleOutput();
await bundle();

const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
const { status } = spawnSync(process.execPath, [tsc], { cwd: ROOT, stdio: 'inherit' });
if (status !== 0) process.exit(1);

chmodSync(BIN, 0o755);
stamp(sourceHash);

/** Emptying dist/ would be simpler, but would break a crawl or a test that is running from it. */
function removeStaleOutput() {
  const dist = join(ROOT, 'dist');
  if (!existsSync(dist)) return;
  for (const path of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    const source = join(ROOT, 'src', path.replace(/\.(js|d\.ts)$/, '.ts'));
    if (!BUNDLED.test(path) && !existsSync(source)) rmSync(join(dist, path), { recursive: true, force: true });
  }
}
