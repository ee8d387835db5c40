import type { Browser } from 'playwright';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { NetworkSettings } from '../../model/visit.ts';
import { createTempDir, type TempDir } from '../../runtime/temp-dir.ts';
import { startEgressProxy } from './egress-proxy.ts';
import { type BrowserChoice, findBrowser } from './find-browser.ts';
import { loadPlaywright } from './load-playwright.ts';

// Chromium heeds only the last `--disable-features`, so this repeats those of Playwright's that we need.
const DISABLED_FEATURES = [
  // A tab keeps its renderer and its frame from one page to the next.
  ...['RenderDocument', 'BackForwardCache', 'ProactivelySwapBrowsingInstance', 'PaintHolding'],
  // Nothing is requested that the crawl did not ask for.
  ...['Prerender2', 'HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'PreconnectToSearch'],
  // No background connections.
  ...[
    'MediaRouter',
    'OptimizationHints',
    'NetworkTimeServiceQuerying',
    'AimEnabled',
    'Translate',
    'AutofillServerCommunication',
  ],
  // Playwright's control of the browser relies on these.
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'ThirdPartyStoragePartitioning'],
  'AvoidCorsURLLoaderRestartOnRedirect',
];

// Chromium heeds only the last `--blink-settings` too.
const BLINK_SETTINGS = [
  ...['lazyLoadEnabled=false', 'dnsPrefetchingEnabled=false'],
  // Playwright's own: there is a mouse, so `(hover: hover)` and `(pointer: fine)` match.
  ...['primaryHoverType=2', 'availableHoverTypes=2', 'primaryPointerType=4', 'availablePointerTypes=4'],
];

const ARGS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  `--blink-settings=${BLINK_SETTINGS.join(',')}`,
  '--disable-domain-reliability',
  '--no-pings',
];

/** Proxies are set for each context, from the job and never from the browser's environment. */
const NO_PROXY = ['--no-proxy-server'];

const HEADLESS_ARGS = ['--disable-gpu', '--in-process-gpu'];

export async function launchBrowser(
  settings: BrowserChoice & Pick<NetworkSettings, 'publicOnly' | 'proxy'>,
  onNotice: (message: string) => void,
  purpose: 'crawl' | 'sign-in' = 'crawl',
): Promise<Browser> {
  const executablePath = await findBrowser(settings, onNotice);
  const { chromium, errors } = loadPlaywright();
  const args = settings.headed ? [...ARGS] : [...ARGS, ...HEADLESS_ARGS];
  // Signing in may take a second window.
  if (purpose === 'crawl') args.push('--block-new-web-contents', ...(settings.headed ? [] : ['--window-size=16,16']));
  const egressProxy = settings.publicOnly ? await startEgressProxy(settings.proxy) : undefined;
  args.push(...(egressProxy?.args ?? NO_PROXY));
  let tempDir: TempDir | undefined;
  const release = (): void => {
    egressProxy?.close();
    tempDir?.close();
  };
  const launch = async (chromiumSandbox: boolean): Promise<Browser> => {
    tempDir ??= createTempDir('browser');
    const options = {
      executablePath,
      chromiumSandbox,
      headless: !settings.headed,
      args,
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

  try {
    // Chromium refuses to run its sandbox as root.
    if (process.getuid?.() === 0) return await launch(false);
    return await launch(true).catch((error: unknown) => {
      if (!/sandbox/i.test(messageOf(error))) throw error;
      onNotice("This system cannot run Chromium's sandbox, so pages are loaded without it.");
      return launch(false);
    });
  } catch (error) {
    release();
    const lines = messageOf(error).split('\n');
    const cause = lines.find((line) => /error while loading|missing x server/i.test(line)) ?? lines[0];
    throw new RenderCrawlError(
      'browser',
      `The browser at ${executablePath} did not start (${cause?.trim()}). Name another with --browser-path.`,
      { cause: error },
    );
  }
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
