// Chromium heeds only the last `--disable-features`, so this repeats Playwright's. A test holds the two lists together.
const PLAYWRIGHTS_DISABLED = `AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
  HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding SuppressFullscreenFromUnfocusedView
  ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect TcpPortRandomizationWin OptimizationHints
  NetworkTimeServiceQuerying AimEnabled PreconnectToSearch msForceBrowserSignIn
  msEdgeUpdateLaunchServicesPreferredVersion`.split(/\s+/);

const DISABLED_FEATURES = [
  ...PLAYWRIGHTS_DISABLED,
  // A tab keeps its renderer and its frame from one page to the next.
  ...['RenderDocument', 'BackForwardCache', 'ProactivelySwapBrowsingInstance'],
  // Nothing is requested that the crawl did not ask for.
  ...['Prerender2', 'Translate', 'AutofillServerCommunication'],
];

// Chromium heeds only the last `--blink-settings` too.
const BLINK_SETTINGS = [
  ...['lazyLoadEnabled=false', 'dnsPrefetchingEnabled=false'],
  // Playwright's own: there is a mouse, so `(hover: hover)` and `(pointer: fine)` match.
  ...['primaryHoverType=2', 'availableHoverTypes=2', 'primaryPointerType=4', 'availablePointerTypes=4'],
];

/** Signing in may take a second window. In a crawl, no gate would see what such a window requests. */
export type Purpose = 'crawl' | 'sign-in';

export function switchesFor(
  purpose: Purpose,
  headed: boolean,
  pins: string[],
): { args: string[]; ignoreDefaultArgs: string[] } {
  const isCrawl = purpose === 'crawl';
  return {
    args: [
      `--disable-features=${DISABLED_FEATURES.join(',')}`,
      `--blink-settings=${BLINK_SETTINGS.join(',')}`,
      '--disable-domain-reliability',
      '--no-pings',
      ...(headed ? [] : ['--disable-gpu', '--in-process-gpu']),
      ...(isCrawl && !headed ? ['--window-size=16,16'] : []),
      // Only the headless shell knows this one.
      ...(isCrawl ? ['--block-new-web-contents'] : []),
      ...(pins.length > 0 ? [`--ignore-certificate-errors-spki-list=${pins.join(',')}`] : []),
    ],
    // A full browser has its pop-up blocker, which lets nothing through, since no page gets a user's gesture.
    ignoreDefaultArgs: isCrawl ? ['--disable-popup-blocking'] : [],
  };
}
