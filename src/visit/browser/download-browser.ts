import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { RenderCrawlError } from '../../model/errors.ts';

const require = createRequire(import.meta.url);

/**
 * Has Playwright download its Chromium, and returns what `locate` then finds. The exit code does not decide:
 * the installer goes on to fetch a video encoder, which a crawl can do without.
 */
export async function downloadBrowser(headed: boolean, locate: () => Promise<string | undefined>): Promise<string> {
  const args = ['install', headed ? '--no-shell' : '--only-shell', 'chromium'];
  const output = await runPlaywright(args);
  const executable = await locate();
  if (executable) return executable;

  // Each release of Playwright looks for its own build of Chromium.
  const { version } = require('playwright/package.json') as { version: string };
  const cause = /Error: (.+)/.exec(output)?.[1]?.trim() ?? 'the installer gave no reason';
  throw new RenderCrawlError(
    'browser',
    `Could not download a browser (${cause}). Run \`npx playwright@${version} ${args.join(' ')}\`, ` +
      'install Chromium, Chrome or Edge, or name one with --browser-path.',
  );
}

/** Returns the output and prints none of it, since stdout is for results. */
function runPlaywright(args: string[]): Promise<string> {
  const cli = join(dirname(require.resolve('playwright/package.json')), 'cli.js');
  // Left to itself, the installer also deletes the browsers that it takes to be unused.
  const env = { ...process.env, PLAYWRIGHT_SKIP_BROWSER_GC: '1' };
  return new Promise((resolve) => {
    execFile(process.execPath, [cli, ...args], { env }, (_error, stdout, stderr) =>
      resolve(stripVTControlCharacters(stderr + stdout)),
    );
  });
}
