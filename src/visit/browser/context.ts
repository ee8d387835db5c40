import { isIP } from 'node:net';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import { languageTag } from '../../model/language.ts';
import type { Session } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { acceptLanguage } from '../accept-language.ts';

/** A browser context for the pages of one origin, with the cookies to start from. */
export async function openContext(
  browser: Browser,
  settings: VisitSettings,
  origin: string,
  session: Session | undefined,
  options: BrowserContextOptions = {},
): Promise<BrowserContext> {
  const context = await browser.newContext({
    userAgent: settings.userAgent || undefined,
    viewport: null,
    // Never the machine's own, so that a page reads the same on every machine.
    locale: acceptLanguage(settings.locale ?? localeInHeader(settings, origin)),
    timezoneId: 'UTC',
    acceptDownloads: false,
    ignoreHTTPSErrors: settings.insecure,
    proxy: proxyOf(settings, origin),
    // Playwright opens a page per origin to restore this, which only IndexedDB is worth. `Tab` sets the rest.
    storageState: session?.origins.some(({ indexedDB }) => indexedDB?.length) ? session : undefined,
    ...options,
  });
  if (session?.cookies.length) await context.addCookies(session.cookies);
  return context;
}

/** Scripts are told the language that the user's own `Accept-Language` puts first. */
function localeInHeader({ credentials }: VisitSettings, origin: string): string | undefined {
  return languageTag(credentials[origin]?.['accept-language']?.split(/[,;]/)[0]);
}

export function proxyOf({ proxy, publicOnly }: VisitSettings, origin: string): BrowserContextOptions['proxy'] {
  const address = origin.startsWith('https:') ? proxy?.https : proxy?.http;
  if (!proxy || !address) return undefined;
  const url = new URL(address);
  // In NO_PROXY a name stands for its subdomains too. Chromium wants them named.
  const bypass = proxy.bypass.flatMap((entry) => (isHostName(entry) ? [entry, `.${entry}`] : [entry]));
  return {
    server: url.origin,
    // A request that bypassed the job's proxy would bypass the egress proxy too.
    bypass: publicOnly ? '<-loopback>' : bypass.join(',') || undefined,
    ...(url.username && { username: decodeURIComponent(url.username), password: decodeURIComponent(url.password) }),
  };
}

function isHostName(entry: string): boolean {
  const host = entry.replace(/:\d+$/, '');
  return /^\w[\w.-]*$/.test(host) && !isIP(host);
}
