// Compiles src/ to dist/ and bundles the code that runs in pages into one script.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { bundleInPage } from './bundle-in-page.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));

await bundleInPage();
process.exitCode = spawnSync(process.execPath, [tsc], { cwd: root, stdio: 'inherit' }).status ?? 1;
