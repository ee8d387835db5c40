// `npm test` runs both suites. With arguments, as in `npm test -- robots`, it runs only vitest and hands them on.
import { spawnSync } from 'node:child_process';
import { ROOT } from './setup/paths.mjs';
import { setUp } from './setup/set-up.mjs';

await setUp();

const args = process.argv.slice(2);
const suites = [['node_modules/vitest/vitest.mjs', 'run', ...args]];
if (args.length === 0) suites.push(['node_modules/@playwright/test/cli.js', 'test']);

// No test needs the machine's extra certificates, which Node would parse at the start of every process.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

for (const suite of suites) {
  const { status, signal } = spawnSync(process.execPath, suite, { cwd: ROOT, env, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
  if (signal) break;
}
