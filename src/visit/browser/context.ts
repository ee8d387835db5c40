import { readFileSync } from 'node:fs';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import type { ProxySettings } from '../../model/job.ts';
import type { Session } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';

/** The build puts it in dist/, which this reaches from the sources too. */
export const IN_PAGE_BUNDLE: URL = new URL('../../../dist/in-page.js', import.meta.url);
let inPageScript: string | undefined;

/** A browser context for the pages of one origin, with our in-page code and the session to start from. */
export async function openContext(
  browser: Browser,
  settings: VisitSettings,
  origin: string,
  session: Session | undefined,
): Promise<BrowserContext> {
  const context = await browser.newContext({
    userAgent: settings.userAgent,
    viewport: { width: 1280, height: 800 },
    // Fixed, so that a page reads the same on every machine.
    locale: 'en-US',
    timezoneId: 'UTC',
    serviceWorkers: 'block',
    acceptDownloads: false,
    ignoreHTTPSErrors: settings.insecure,
    proxy: proxyOf(settings.proxy, origin),
  });
  inPageScript ??= readFileSync(IN_PAGE_BUNDLE, 'utf8');
  await context.addInitScript(inPageScript);
  if (session?.cookies.length) await context.addCookies(session.cookies);
  return context;
}

function proxyOf(proxy: ProxySettings | undefined, origin: string): BrowserContextOptions['proxy'] {
  const address = origin.startsWith('https:') ? proxy?.https : proxy?.http;
  if (!proxy || !address) return undefined;
  const url = new URL(address);
  // In NO_PROXY a name stands for its subdomains too. Chromium wants them named.
  const bypass = proxy.bypass.flatMap((entry) => (/^[a-z]/i.test(entry) ? [entry, `.${entry}`] : [entry]));
  return {
    server: url.origin,
    bypass: bypass.join(',') || undefined,
    ...(url.username && { username: decodeURIComponent(url.username), password: decodeURIComponent(url.password) }),
  };
}
