import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type * as Pagefind from 'pagefind';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';

/** The box reads Pagefind's files, so both are of one version. `package.json` has the same. */
export const PAGEFIND_VERSION = '1.6.0';

const ENTRY = join('node_modules', 'pagefind', 'lib', 'index.js');

/** Pagefind would take the install past 100 MB. So it is fetched on first use, unless the project has it. */
export async function loadPagefind(say: (message: string) => void): Promise<typeof Pagefind> {
  const installed = await import('pagefind').catch(() => undefined);
  if (installed) return installed;

  const cache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
  const folder = join(cache, 'render-crawl', `pagefind-${PAGEFIND_VERSION}`);
  if (!existsSync(join(folder, ENTRY))) {
    say(`Fetching Pagefind ${PAGEFIND_VERSION} from npm. This happens once.`);
    await install(folder).catch((error: unknown) => {
      const cause = /npm error (?!code)(.+)/.exec(messageOf(error))?.[1] ?? messageOf(error).split('\n')[0];
      throw new RenderCrawlError(
        'usage',
        `Could not fetch Pagefind (${cause}). Run "npm install pagefind@${PAGEFIND_VERSION}" where render-crawl is installed.`,
      );
    });
  }
  return (await import(pathToFileURL(join(folder, ENTRY)).href)) as typeof Pagefind;
}

/** By npm, which knows the user's registry and proxy. The folder appears whole or not at all. */
async function install(folder: string): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies: { pagefind: PAGEFIND_VERSION } }));
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--include=optional'];
    await promisify(execFile)('npm', args, { cwd: draft, shell: process.platform === 'win32' });
    // Another export may have been quicker.
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
