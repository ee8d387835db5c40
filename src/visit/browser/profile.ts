import type { Browser } from 'playwright';

/**
 * The name of the browser's profile folder. Playwright creates that in the system's temporary directory, and neither
 * takes a path for it nor tells which it chose, so it is read from the browser's command line.
 */
export async function profileNameOf(browser: Browser): Promise<string | undefined> {
  const cdp = await browser.newBrowserCDPSession();
  const { commandLine } = await cdp.send('SystemInfo.getInfo');
  await cdp.detach();
  return /--user-data-dir=.*?[\\/](playwright_\w+_profile-\w+)(?=["\s]|$)/.exec(commandLine)?.[1];
}
