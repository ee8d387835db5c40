import type { Browser, BrowserContext, Page } from 'playwright';
import { FALLBACK_LANGUAGE } from '../../model/language.ts';
import type { Session, StorageItem } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { openContext } from './context.ts';
import { guardBrowser } from './guard.ts';
import { launchBrowser } from './launch.ts';
import { Pins } from './pins.ts';
import { listRefusals } from './refusals.ts';

const READ_SESSION_STORAGE = `({
  origin: location.origin,
  items: Object.entries(sessionStorage).map(([name, value]) => ({ name, value })),
})`;

/** A browser of its own for signing in. Unlike a tab of the crawl it may write, and Playwright drives it as usual. */
export class SignInWindow {
  readonly page: Page;
  readonly context: BrowserContext;
  readonly #browser: Browser;
  readonly #sessionStorage = new Map<string, StorageItem[]>();

  private constructor(browser: Browser, page: Page) {
    this.#browser = browser;
    this.page = page;
    this.context = page.context();
  }

  static async open(settings: VisitSettings, url: string, onNotice: (message: string) => void): Promise<SignInWindow> {
    const pins = new Pins(settings);
    await pins.cover([new URL(url).origin, ...settings.trustOrigins]);
    const browser = await launchBrowser(settings, onNotice, { purpose: 'sign-in', pins: [...pins.hashes] });
    try {
      await guardBrowser(browser, settings, listRefusals(onNotice), 'sign-in');
      const { session } = settings;
      const context = await openContext(browser, settings, new URL(url).origin, session, {
        baseURL: url,
        // A login module finds its fields by their labels, so they must stay in the language that it was written for.
        locale: settings.locale ?? FALLBACK_LANGUAGE,
        storageState: session,
        viewport: settings.headed ? null : { width: 1280, height: 800 },
      });
      return new SignInWindow(browser, await context.newPage());
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  /** Playwright does not save `sessionStorage`, and it ends with its page. */
  async noteSessionStorage(): Promise<void> {
    for (const page of this.context.pages().toReversed()) {
      const read = page.evaluate<{ origin: string; items: StorageItem[] }>(READ_SESSION_STORAGE);
      // A page that is just being replaced or closed has none to give.
      const found = await read.catch(() => undefined);
      if (found?.items.length) this.#sessionStorage.set(found.origin, found.items);
    }
  }

  async session(): Promise<Session> {
    await this.noteSessionStorage();
    const { cookies, origins } = await this.context.storageState({ indexedDB: true });
    const names = new Set([...origins.map(({ origin }) => origin), ...this.#sessionStorage.keys()]);
    return {
      cookies,
      origins: [...names].map((origin) => ({
        origin,
        localStorage: [],
        ...origins.find((saved) => saved.origin === origin),
        sessionStorage: this.#sessionStorage.get(origin),
      })),
    };
  }

  close(): Promise<void> {
    return this.#browser.close();
  }
}
