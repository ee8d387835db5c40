import { join } from 'node:path';
import { apt, canUseApt, condaForge, downloadExecutable, homebrew } from './installers.mjs';
import { locatePostgres } from './locate-postgres.mjs';
import { executableName, locateProgram, prefixOf } from './locate-program.mjs';
import { messageOf, run, say } from './run.mjs';

/**
 * @typedef {object} Program
 * @property {import('./installers.mjs').Installer[]} installers Tried in order, until the program is found.
 * @property {() => Promise<string | undefined>} [locate] For a program that `locateProgram` cannot find by its name.
 */

/**
 * What the demo and the tests need besides packages, each under the name of its command.
 * @type {Record<string, Program>}
 */
export const PROGRAMS = {
  chromium: {
    locate: async () => (await browserFinder()).findInstalledBrowser({ headed: false }),
    installers: [apt('chromium-headless-shell'), playwrightDownload(false)],
  },
  // Most users have a full browser and no headless shell, so the gates are tested on one too.
  'full-chromium': {
    locate: async () => (await browserFinder()).findInstalledBrowser({ headed: true }),
    installers: [apt('chromium'), playwrightDownload(true)],
  },
  meilisearch: {
    installers: [condaForge('meilisearch'), homebrew('meilisearch'), meilisearchRelease('v1.55.0')],
  },
  'redis-server': {
    installers: [apt('redis-server'), condaForge('redis-server'), homebrew('redis')],
  },
  postgres: {
    locate: async () => locatePostgres(),
    installers: [apt('postgresql'), condaForge('postgresql'), homebrew('postgresql@17')],
  },
};

/** The crawler's own search, which exists once the build has run. */
function browserFinder() {
  return import(new URL('../../dist/visit/browser/find-browser.js', import.meta.url).href);
}

/**
 * @param {boolean} headed
 * @returns {import('./installers.mjs').Installer}
 */
function playwrightDownload(headed) {
  return {
    from: 'Playwright',
    usable: () => true,
    async install() {
      // A bare Ubuntu, which has no Chromium package, also lacks the libraries that the download needs.
      if (canUseApt()) run(process.execPath, ['node_modules/playwright/cli.js', 'install-deps', 'chromium']);
      await (await browserFinder()).findBrowsers({ headed }, say);
    },
  };
}

/**
 * @param {string} version
 * @returns {import('./installers.mjs').Installer}
 */
function meilisearchRelease(version) {
  const asset = {
    'linux-x64': 'meilisearch-linux-amd64',
    'linux-arm64': 'meilisearch-linux-aarch64',
    'darwin-x64': 'meilisearch-macos-amd64',
    'darwin-arm64': 'meilisearch-macos-apple-silicon',
    'win32-x64': 'meilisearch-windows-amd64.exe',
  }[`${process.platform}-${process.arch}`];
  return {
    from: `its ${version} release`,
    usable: () => asset !== undefined,
    install: (name) =>
      downloadExecutable(
        `https://github.com/meilisearch/meilisearch/releases/download/${version}/${asset}`,
        join(prefixOf(name), 'bin', executableName(name)),
      ),
  };
}

/**
 * Installs a program unless it is there already.
 * @param {string} name
 * @param {Program} program
 */
export async function ensureProgram(name, { installers, locate = async () => locateProgram(name) }) {
  if (await locate()) return;
  for (const installer of installers.filter(({ usable }) => usable())) {
    say(`Installing ${name} from ${installer.from}`);
    try {
      await installer.install(name);
    } catch (error) {
      say(messageOf(error));
    }
    if (await locate()) return;
  }
  throw new Error(`Could not install ${name}. Install it yourself, so that it is on PATH, and try again.`);
}
