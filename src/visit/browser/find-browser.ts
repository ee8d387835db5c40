import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { RenderCrawlError } from '../../model/errors.ts';
import { downloadBrowser } from './download-browser.ts';
import { loadPlaywright } from './load-playwright.ts';

export interface BrowserChoice {
  browserPath?: string;
  headed: boolean;
}

/** What decides where a system keeps its browsers. */
export type Machine = Pick<NodeJS.Process, 'platform' | 'env'>;

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const LINUX_PATHS = ['/snap/bin/chromium', '/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_APPS = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** The executables to try, best first. With no browser on the machine, this downloads Playwright's. */
export async function findBrowsers(
  choice: BrowserChoice,
  onNotice: (message: string) => void,
  machine: Machine = process,
): Promise<string[]> {
  const installed = await installedBrowsers(choice, machine);
  if (installed.length > 0) return installed;

  onNotice("No Chromium, Chrome or Edge was found. Downloading Playwright's Chromium, which is needed only once.");
  return [await downloadBrowser(choice.headed, () => findPlaywrightBrowser(choice.headed))];
}

/** The best of them. It never downloads. */
export async function findInstalledBrowser(
  choice: BrowserChoice,
  machine: Machine = process,
): Promise<string | undefined> {
  return (await installedBrowsers(choice, machine))[0];
}

async function installedBrowsers({ browserPath, headed }: BrowserChoice, machine: Machine): Promise<string[]> {
  if (browserPath !== undefined) return [checkNamedBrowser(resolve(browserPath))];
  const all = [
    (await findPlaywrightBrowser(headed)) ?? [],
    systemBrowserPaths(headed, machine).filter(isExecutable),
  ].flat();
  // One browser has several names, as under `/bin` and `/usr/bin`.
  const files = all.map((path) => realpathSync(path));
  return all.filter((_, at) => files.indexOf(files[at] ?? '') === at);
}

function checkNamedBrowser(path: string): string {
  if (isExecutable(path)) return path;
  const fault = existsSync(path) ? 'is not an executable file' : 'does not exist';
  throw new RenderCrawlError(
    'usage',
    `The browser ${path} ${fault}. Point --browser-path at the executable of Chromium, Chrome or Edge, or leave it out.`,
  );
}

async function findPlaywrightBrowser(headed: boolean): Promise<string | undefined> {
  // Loading Playwright is slow, and a run that needs no browser should not pay for it.
  const { chromium } = loadPlaywright();
  const full = chromium.executablePath();

  // The API names only the full browser: <browsers>/chromium-<revision>/<platform>/…. The shell is its neighbour.
  const fullHome = /^.*[\\/]chromium-\d+(?=[\\/])/.exec(full)?.[0];
  if (!fullHome) return undefined;
  const shellHome = join(dirname(fullHome), basename(fullHome).replace('-', '_headless_shell-'));

  const shells = !headed && isUnpacked(shellHome) ? shellPathsIn(shellHome) : [];
  return [...shells, ...(isUnpacked(fullHome) ? [full] : [])].find(isExecutable);
}

/** An interrupted download can leave the executable without the files that it needs. */
function isUnpacked(home: string): boolean {
  return existsSync(join(home, 'INSTALLATION_COMPLETE'));
}

function shellPathsIn(home: string): string[] {
  const name = process.platform === 'win32' ? 'chrome-headless-shell.exe' : 'chrome-headless-shell';
  return readdirSync(home).map((platformFolder) => join(home, platformFolder, name));
}

/** Best first: a headless shell starts faster and renders more pages a second than a full browser. */
function systemBrowserPaths(headed: boolean, { platform, env }: Machine): string[] {
  if (platform === 'win32') {
    return under([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], WINDOWS_APPS);
  }

  const path = env.PATH?.split(delimiter) ?? [];
  const shells = headed ? [] : under(path, ['chromium-headless-shell']);
  if (platform === 'darwin') {
    const apps = MAC_APPS.map((app) => `Applications/${app}.app/Contents/MacOS/${app}`);
    return [...shells, ...under([env.HOME, '/'], apps), ...under(path, COMMANDS)];
  }
  return [...shells, ...under(path, COMMANDS), ...LINUX_PATHS];
}

/** Each name in every folder that is set, in the order of the names. */
function under(folders: (string | undefined)[], names: string[]): string[] {
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? [resolve(folder, name)] : [])));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
