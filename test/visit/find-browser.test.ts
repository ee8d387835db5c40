import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, relative, sep } from 'node:path';
import { zipSync } from 'fflate';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findBrowsers, findInstalledBrowser, type Machine } from '../../src/visit/browser/find-browser.ts';
import { type Site, send, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

// Playwright reads this variable once, when it is loaded, so all tests share one folder.
const browsers = mkdtempSync(join(tmpdir(), 'render-crawl-browsers-'));
vi.stubEnv('PLAYWRIGHT_BROWSERS_PATH', browsers);
afterEach(() => rmSync(browsers, { recursive: true, force: true }));

const { chromium } = await import('playwright');
const playwrightFull = chromium.executablePath();
const [fullFolder = ''] = relative(browsers, playwrightFull).split(sep);
const shellHome = join(browsers, fullFolder.replace('-', '_headless_shell-'));
const SHELL = process.platform === 'win32' ? 'chrome-headless-shell.exe' : 'chrome-headless-shell';

const HEADLESS = { headed: false };
const HEADED = { headed: true };
/** Windows has no fixed places, so with no variables nothing is found, whatever this machine has installed. */
const BARE: Machine = { platform: 'win32', env: {} };

function file(path: string, mode = 0o755): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '', { mode });
  return path;
}

function installPlaywrightShell(): string {
  file(join(shellHome, 'INSTALLATION_COMPLETE'));
  return file(join(shellHome, 'any-platform', SHELL));
}

function installPlaywrightFull(): string {
  file(join(browsers, fullFolder, 'INSTALLATION_COMPLETE'));
  return file(playwrightFull);
}

function linuxWith(...commands: string[]): Machine {
  const folders = commands.map((command) => dirname(file(join(tempDir(), command))));
  return { platform: 'linux', env: { PATH: folders.join(delimiter) } };
}

describe('a named browser', () => {
  test('comes before all others', async () => {
    installPlaywrightShell();
    const browserPath = file(join(tempDir(), 'my-browser'));
    expect(await findInstalledBrowser({ browserPath, headed: false }, linuxWith('chromium'))).toBe(browserPath);
  });

  test.for([
    { name: 'missing', fault: /missing does not exist.*--browser-path/ },
    { name: '.', fault: /is not an executable file/ },
  ])('is a usage error if it cannot be run: $name', async ({ name, fault }) => {
    const finding = findInstalledBrowser({ browserPath: join(tempDir(), name), headed: false }, linuxWith('chromium'));
    await expect(finding).rejects.toThrow(fault);
    await expect(finding).rejects.toMatchObject({ code: 'usage' });
  });
});

describe("Playwright's browser", () => {
  test('is its shell, unless a window is wanted', async () => {
    const [shell, full] = [installPlaywrightShell(), installPlaywrightFull()];
    expect(await findInstalledBrowser(HEADLESS, linuxWith('chromium-headless-shell'))).toBe(shell);
    expect(await findInstalledBrowser(HEADED, linuxWith('chromium'))).toBe(full);
  });

  test('is the full one where the shell is absent', async () => {
    const full = installPlaywrightFull();
    expect(await findInstalledBrowser(HEADLESS, BARE)).toBe(full);
  });

  test('is passed over if its download was cut short', async () => {
    file(join(shellHome, 'any-platform', SHELL));
    file(playwrightFull);
    expect(await findInstalledBrowser(HEADLESS, BARE)).toBeUndefined();
  });
});

describe("the system's browser", () => {
  test.for([
    { installed: ['chromium', 'chromium-headless-shell'], headed: false, found: 'chromium-headless-shell' },
    { installed: ['chromium-headless-shell', 'chromium'], headed: true, found: 'chromium' },
    { installed: ['microsoft-edge', 'google-chrome', 'chromium'], headed: false, found: 'chromium' },
    { installed: ['microsoft-edge', 'google-chrome'], headed: false, found: 'google-chrome' },
    { installed: ['microsoft-edge'], headed: false, found: 'microsoft-edge' },
  ])('is $found among $installed on Linux (headed: $headed)', async ({ installed, headed, found }) => {
    expect(basename((await findInstalledBrowser({ headed }, linuxWith(...installed))) ?? '')).toBe(found);
  });

  test('is found among the applications on macOS', async () => {
    const HOME = tempDir();
    const app = file(join(HOME, 'Applications/Chromium.app/Contents/MacOS/Chromium'));
    expect(await findInstalledBrowser(HEADLESS, { platform: 'darwin', env: { HOME } })).toBe(app);
  });

  test('is Edge on Windows until Chrome is installed', async () => {
    const env = { LOCALAPPDATA: tempDir(), 'PROGRAMFILES(X86)': tempDir() };
    const edge = file(join(env['PROGRAMFILES(X86)'], 'Microsoft/Edge/Application/msedge.exe'));
    expect(await findInstalledBrowser(HEADLESS, { platform: 'win32', env })).toBe(edge);

    const chrome = file(join(env.LOCALAPPDATA, 'Google/Chrome/Application/chrome.exe'));
    expect(await findInstalledBrowser(HEADLESS, { platform: 'win32', env })).toBe(chrome);
  });
});

describe('with no browser', () => {
  let downloads: Site;
  beforeEach(async () => {
    downloads = await serve({ '*': status(404) });
    vi.stubEnv('PLAYWRIGHT_DOWNLOAD_HOST', downloads.origin);
    vi.stubEnv('PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST', downloads.origin);
    vi.stubEnv('no_proxy', '127.0.0.1');
  });

  test('findInstalledBrowser downloads nothing', async () => {
    expect(await findInstalledBrowser(HEADLESS, BARE)).toBeUndefined();
    expect(downloads.requests).toEqual([]);
  });

  test("Playwright's is downloaded once, with a notice", async () => {
    downloads.routes['*'] = ({ url = '' }) => {
      if (!url.includes('headless-shell')) return status(404);
      return send(200, 'application/zip', zipSync({ [`${basename(url, '.zip')}/${SHELL}`]: new Uint8Array(1) }));
    };
    const onNotice = vi.fn();

    const [executable = ''] = await findBrowsers(HEADLESS, onNotice, BARE);

    expect([dirname(dirname(executable)), basename(executable)]).toEqual([shellHome, SHELL]);
    expect(await findBrowsers(HEADLESS, onNotice, BARE)).toEqual([executable]);
    expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Downloading'));
  });

  test.for([
    { headed: false, flag: '--only-shell' },
    { headed: true, flag: '--no-shell' },
  ])('a failed download gives its cause and the command to run (headed: $headed)', async ({ headed, flag }) => {
    const finding = findBrowsers({ headed }, vi.fn(), BARE);
    await expect(finding).rejects.toThrow(new RegExp(`404.*npx playwright@[\\d.]+ install ${flag} chromium`));
    await expect(finding).rejects.toMatchObject({ code: 'browser' });
  });
});
