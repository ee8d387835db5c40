// Compiles src/ to dist/, and bundles what runs in browsers and threads and what comes with the package.
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './build/bundle.mjs';
import { writeLicences } from './build/licences.mjs';
import { bundlePdfReader } from './build/pdf-reader.mjs';
import { pruneOutput } from './build/prune.mjs';
import { bundleVendor } from './build/vendor.mjs';
import { BIN, hashSources, stamp } from './setup/build-stamp.mjs';
import { ROOT } from './setup/paths.mjs';

const sourceHash = hashSources();
stamp('');

const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
const { status } = spawnSync(process.execPath, [tsc], { cwd: ROOT, stdio: 'inherit' });
if (status !== 0) process.exit(1);

const bundles = [...(await bundle()), await bundleVendor(), await bundlePdfReader()];
writeLicences(bundles.flatMap(({ metafile }) => metafile ?? []));
pruneOutput();

chmodSync(BIN, 0o755);
stamp(sourceHash);
