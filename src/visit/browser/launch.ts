import { stripVTControlCharacters } from 'node:util';
import type { Browser } from 'playwright';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { NetworkSettings } from '../../model/visit.ts';
import { createTempDir, type TempDir } from '../../runtime/temp-dir.ts';
import { startEgressProxy } from './egress-proxy.ts';
import { type BrowserChoice, findBrowsers } from './find-browser.ts';
import { loadPlaywright } from './load-playwright.ts';
import { type Purpose, switchesFor } from './switches.ts';

/** Proxies are set for each context, from the job and never from the browser's environment. */
const NO_PROXY = ['--no-proxy-server'];

/**
 * Starts the first of the machine's browsers that runs in its sandbox or, if none does, the first that runs without.
 * Systems refuse a sandbox in many words, so the trial decides and not the message.
 */
export async function launchBrowser(
  settings: BrowserChoice & Pick<NetworkSettings, 'publicOnly' | 'proxy'>,
  onNotice: (message: string) => void,
  { purpose = 'crawl', pins = [] }: { purpose?: Purpose; pins?: string[] } = {},
): Promise<Browser> {
  const executables = await findBrowsers(settings, onNotice);
  const { chromium, errors } = loadPlaywright();
  const { args, ignoreDefaultArgs } = switchesFor(purpose, settings.headed, pins);
  const egressProxy = settings.publicOnly ? await startEgressProxy(settings.proxy) : undefined;
  args.push(...(egressProxy?.args ?? NO_PROXY));
  let tempDir: TempDir | undefined;
  const release = (): void => {
    egressProxy?.close();
    tempDir?.close();
  };
  const launch = async (executablePath: string, chromiumSandbox: boolean): Promise<Browser> => {
    tempDir ??= createTempDir('browser');
    const options = {
      executablePath,
      chromiumSandbox,
      headless: !settings.headed,
      args,
      ignoreDefaultArgs,
      artifactsDir: tempDir.path,
      // The caller owns the signals, and closes the browser itself.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    };
    // Once in some hundreds of starts, Chromium crashes while it reads its environment.
    const browser = await chromium.launch(options).catch((error: unknown) => {
      if (error instanceof errors.TimeoutError) throw error;
      return chromium.launch(options);
    });
    // Playwright removes the profile, unless this process is killed. `tempDir` covers that, and no page waits for it.
    profileNameOf(browser)
      .then((name) => name && tempDir?.adopt(name))
      .catch(() => {});
    return browser.on('disconnected', release);
  };

  // Chromium refuses to run its sandbox as root.
  const isRoot = process.getuid?.() === 0;
  const failures = new Map<string, unknown>();
  for (const isSandboxed of isRoot ? [false] : [true, false]) {
    // One that hangs as it starts has no trouble with the sandbox, and would only take as long again.
    for (const executable of executables.filter((each) => !(failures.get(each) instanceof errors.TimeoutError))) {
      const browser = await launch(executable, isSandboxed).catch(
        (error: unknown) => void failures.set(executable, error),
      );
      if (browser && !isSandboxed && !isRoot)
        onNotice("This system cannot run Chromium's sandbox, so pages are loaded without it.");
      if (browser) return browser;
    }
  }
  release();
  throw launchError(failures);
}

function launchError(failures: Map<string, unknown>): RenderCrawlError {
  const causes = Array.from(
    failures,
    ([executable, error]) => `The browser at ${executable} did not start (${causeOf(error)}).`,
  );
  const message = [...causes, remedyFor(causes.join(' '))].join(' ');
  return new RenderCrawlError('browser', message, { cause: [...failures.values()][0] });
}

function remedyFor(causes: string): string {
  if (/shared librar|missing dependencies/i.test(causes))
    return 'Run "npx playwright install-deps chromium" to install what it needs.';
  if (/missing x server/i.test(causes)) return 'A window needs a display, so run this on a machine with a screen.';
  return 'Name another with --browser-path.';
}

/** Playwright's own first line says only that the browser has closed. What the browser printed says why. */
function causeOf(error: unknown): string {
  const message = stripVTControlCharacters(messageOf(error));
  const printed = Array.from(message.matchAll(/\[err\] *(?:\[[^\]]*\] *)?(\S.*)/g), ([, line = '']) => line);
  const telling = [...printed, ...message.split('\n')].find((line) =>
    /error while loading|missing (?:x server|dependencies)/i.test(line),
  );
  return (telling ?? printed[0] ?? message.split('\n')[0] ?? '').replace(/║/g, '').trim().slice(0, 300);
}

/**
 * The name of the browser's profile folder. Playwright creates that in the system's temporary directory, and neither
 * takes a path for it nor tells which it chose, so it is read from the browser's command line.
 */
async function profileNameOf(browser: Browser): Promise<string | undefined> {
  const cdp = await browser.newBrowserCDPSession();
  const { commandLine } = await cdp.send('SystemInfo.getInfo');
  await cdp.detach();
  return /--user-data-dir=.*?[\\/](playwright_\w+_profile-\w+)(?=["\s]|$)/.exec(commandLine)?.[1];
}
