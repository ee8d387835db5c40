import type { BrowserContext, CDPSession, Page } from 'playwright';
import type { Agent } from '../../in-page/protocol.ts';
import type { OriginStorage, Session, StorageItem } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { inPageScript } from './in-page-script.ts';
import { Interceptor } from './interceptor.ts';
import { mutePlaywright } from './mute-playwright.ts';
import { socketGuardScript, TAKE_REFUSED_MESSAGES } from './socket-guard.ts';
import { Traffic } from './traffic.ts';

/** Pages are laid out at this size, but drawn only as far as the window goes, which is tiny when nobody looks. */
const VIEWPORT = {
  width: 1280,
  height: 800,
  screenWidth: 1280,
  screenHeight: 800,
  deviceScaleFactor: 1,
  mobile: false,
  dontSetVisibleSize: true,
};

/** One page of the browser, used for visit after visit on one origin. */
export class Tab {
  readonly origin: string;
  readonly page: Page;
  readonly cdp: CDPSession;
  readonly interceptor: Interceptor;
  readonly traffic: Traffic;
  readonly isOwn: (url: string) => boolean;
  loads = 0;
  /** The app that the last full load left running, while it can be trusted to show another route. */
  app: { boot: string; routes: number } | undefined;
  /** The tab has crashed or holds state that would affect a later page, so it is not reused. */
  isTainted = false;
  onCrash: (() => void) | undefined;
  readonly #sharesSession: boolean;
  #storageScript: string | undefined;
  #observerScript: string | undefined;

  private constructor(page: Page, cdp: CDPSession, frameId: string, settings: VisitSettings, options: TabOptions) {
    this.origin = options.origin;
    this.page = page;
    this.cdp = cdp;
    this.#sharesSession = options.sharesSession;
    const ownOrigins = [options.origin, ...settings.trustOrigins];
    this.isOwn = (url) => ownOrigins.some((origin) => url.startsWith(`${origin}/`));
    this.traffic = new Traffic(cdp, frameId, this.isOwn, (own) => settings.timeoutMs / (own ? 3 : 6));
    this.interceptor = new Interceptor(cdp, settings, options.origin, frameId);
    // `#guardFrames` fails if the page is gone already.
    this.traffic.on('largeFrame', () => void this.#guardFrames(settings).catch(() => {}));
    const crash = (): void => {
      this.isTainted = true;
      this.onCrash?.();
    };
    page.on('crash', crash).on('close', crash);
  }

  static async open(context: BrowserContext, settings: VisitSettings, options: TabOptions): Promise<Tab> {
    const page = await context.newPage();
    const cdp = await context.newCDPSession(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const tab = new Tab(page, cdp, frameTree.frame.id, settings, options);
    // Our in-page code answers dialogs itself, except in frames of other origins.
    cdp.on('Page.javascriptDialogOpening', ({ type }) => {
      cdp.send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }).catch(() => {});
    });
    await Promise.all([
      // Playwright needs its connection to answer a proxy's challenge.
      settings.proxy ? undefined : mutePlaywright(page),
      cdp.send('Page.enable'),
      options.sharesSession &&
        cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: socketGuardScript(settings) }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: inPageScript() }),
      cdp.send('Emulation.setDeviceMetricsOverride', VIEWPORT),
      cdp.send('Network.enable'),
      tab.interceptor.enable(),
    ]);
    return tab;
  }

  /** Calls our code in the page. */
  async call<Name extends keyof Agent>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
      expression: `__renderCrawl.${name}(${JSON.stringify(args).slice(1, -1)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails)
      throw new Error(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
    return result.value as Awaited<ReturnType<Agent[Name]>>;
  }

  /** Stops the page that is shown and returns cookies and storage to `session`, so that the next sees nothing of it. */
  async reset(session: Session | undefined): Promise<void> {
    const saved = session?.origins.find(({ origin }) => origin === this.origin);
    const storage: OriginStorage = saved ?? { origin: this.origin, localStorage: [] };
    const showsPage = this.traffic.pageRequestId !== undefined;
    await this.#seedStorage(showsPage ? undefined : session?.origins);
    if (this.loads === 0) return;

    const usedDatabase = showsPage && (await this.call('retire', this.#sharesSession ? undefined : storage));
    if (this.#sharesSession) {
      if (showsPage && session?.signIn !== undefined) await this.#setSessionStorage(storage.sessionStorage);
      return;
    }
    const storageTypes = 'indexeddb,cache_storage,file_systems';
    await Promise.all([
      usedDatabase && this.cdp.send('Storage.clearDataForOrigin', { origin: this.origin, storageTypes }),
      this.cdp.send('Network.clearBrowserCookies'),
    ]);
    if (session?.cookies.length) await this.page.context().addCookies(session.cookies);
  }

  /** Says whether the documents to come record what their scripts ask of them. */
  async observeScripts(observes: boolean): Promise<void> {
    const identifier = this.#observerScript;
    if (observes === (identifier !== undefined)) return;
    if (identifier !== undefined) {
      this.#observerScript = undefined;
      await this.cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    } else {
      const source = 'if (window === top) __renderCrawl.observeScripts()';
      this.#observerScript = (await this.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source })).identifier;
    }
  }

  /** The web sockets on which the page has tried to send a mutation since this was last asked. */
  async refusedMessages(): Promise<string[]> {
    if (!this.#sharesSession || !this.traffic.resources.some(({ type }) => type === 'socket')) return [];
    const { result } = await this.cdp.send('Runtime.evaluate', {
      expression: TAKE_REFUSED_MESSAGES,
      returnByValue: true,
    });
    return Array.isArray(result.value) ? result.value.filter((url) => URL.canParse(String(url))).map(String) : [];
  }

  /** The text of a response, while the browser still holds it. */
  async bodyOf(requestId: string): Promise<string | Buffer | undefined> {
    const response = await this.cdp.send('Network.getResponseBody', { requestId }).catch(() => undefined);
    return response?.base64Encoded ? Buffer.from(response.body, 'base64') : response?.body;
  }

  async close(): Promise<void> {
    await (this.#sharesSession ? this.page : this.page.context()).close();
  }

  /**
   * Puts every frame under the size guard. Chromium runs our in-page code in a frame only when it makes the frame's
   * JavaScript context, which a frame without scripts never needs. Enabling the `Runtime` domain makes all of them.
   */
  async #guardFrames({ inspect }: VisitSettings): Promise<void> {
    await Promise.all([
      this.cdp.send('Runtime.enable'),
      this.call('guardFrames'),
      // The `Inspector` needs this domain for page errors.
      inspect ? undefined : this.cdp.send('Runtime.disable'),
    ]);
  }

  /** Tabs of one context do not share `sessionStorage`, though a refreshed token may be kept in it. */
  async #setSessionStorage(items: StorageItem[] = []): Promise<void> {
    const expression = `sessionStorage.clear();
      for (const item of ${JSON.stringify(items)}) sessionStorage.setItem(item.name, item.value);`;
    await this.cdp.send('Runtime.evaluate', { expression });
  }

  /** Storage can be written only from a page of its origin, so a new tab's first page does it before its scripts run. */
  async #seedStorage(origins: OriginStorage[] | undefined): Promise<void> {
    const filled = origins
      ?.filter((saved) => saved.localStorage.length > 0 || saved.sessionStorage?.length)
      .map((saved) => ({ ...saved, indexedDB: undefined }));
    if (this.#storageScript !== undefined && !filled?.length) {
      await this.cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier: this.#storageScript });
      this.#storageScript = undefined;
    }
    if (this.#storageScript !== undefined || !filled?.length) return;
    // In a sandboxed document, whose own origin is "null", touching the storage throws.
    const source = `for (const saved of ${JSON.stringify(filled)}) {
      if (saved.origin !== location.origin || window.origin === 'null') continue;
      for (const area of ['localStorage', 'sessionStorage']) {
        if (window[area].length === 0) for (const item of saved[area] ?? []) window[area].setItem(item.name, item.value);
      }
    }`;
    this.#storageScript = (await this.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source })).identifier;
  }
}

export interface TabOptions {
  origin: string;
  /** Its context is shared with other tabs and is never reset, so that refreshed tokens hold. */
  sharesSession: boolean;
}
