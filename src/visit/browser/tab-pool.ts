import pLimit from 'p-limit';
import type { Browser, BrowserContext } from 'playwright';
import { isSignedIn } from '../../model/job.ts';
import type { Session } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { defaultTabs } from '../capacity.ts';
import { openContext } from './context.ts';
import { guardBrowser, type OnRefusal } from './guard.ts';
import { launchBrowser } from './launch.ts';
import { Pins } from './pins.ts';
import { listRefusals } from './refusals.ts';
import { Tab } from './tab.ts';

/** A renderer's memory creeps up with every page. */
const LOADS_PER_TAB = 100;
/** A site with an app for each language would otherwise start them anew in turn. */
const MAX_TABS_PER_SLOT = 2;

export interface TabRequest {
  origin: string;
  /** The cookies and storage of a new tab. */
  session: Session | undefined;
  /** Among the idle tabs of the origin, one that suits the visit better than the others. */
  prefers?: (tab: Tab) => boolean;
  /** An idle tab that is worth more to another visit, so that a new one is opened while there is room. */
  spares?: (tab: Tab) => boolean;
}

/** One browser and its tabs. Both are opened when first needed, and again after they have died. */
export class TabPool {
  #browser: Promise<Browser> | undefined;
  /** Each still shows its pages, but was started before some origin's certificate was pinned. */
  readonly #retired: Promise<Browser>[] = [];
  readonly #pins: Pins;
  #pinsAtLaunch = 0;
  #sharedContext: Promise<BrowserContext> | undefined;
  #signIn = 0;
  #revision = 0;
  #idle: Tab[] = [];
  readonly #onRefusal: OnRefusal;
  #isClosed = false;
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #settings: VisitSettings;
  readonly #onNotice: (message: string) => void;

  constructor(settings: VisitSettings, onNotice: (message: string) => void) {
    this.#settings = settings;
    this.#onNotice = onNotice;
    this.#pins = new Pins(settings);
    this.#onRefusal = listRefusals(onNotice);
    this.#limit = pLimit(settings.concurrency ?? defaultTabs());
  }

  withTab<T>(request: TabRequest, work: (tab: Tab) => Promise<T>): Promise<T> {
    return this.#limit(async () => {
      this.#switchSession(request.session);
      const signIn = this.#signIn;
      await this.#takeOverCookies(request.session);
      const tab = this.#takeIdle(request) ?? (await this.#open(request));
      try {
        const result = await work(tab);
        // The page may be busy again by now, so nothing waits for its answer.
        if (!tab.isTainted) this.#listRefusedMessages(tab).catch(() => {});
        return result;
      } finally {
        if (tab.isTainted || tab.loads >= LOADS_PER_TAB || signIn !== this.#signIn) discard(tab);
        else this.#idle.push(tab);
      }
    });
  }

  withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
    return this.#limit(async () => work(await this.#running()));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const launched of [...this.#retired, this.#browser]) await (await launched?.catch(() => undefined))?.close();
  }

  async #listRefusedMessages(tab: Tab): Promise<void> {
    for (const url of await tab.refusedMessages()) this.#onRefusal({ method: 'SEND', url }, 'a GraphQL mutation');
  }

  /** After a new sign-in, tabs start from a new context. Those that are under way finish in the old one. */
  #switchSession({ signIn = 0 }: Partial<Session> = {}): void {
    if (signIn <= this.#signIn) return;
    this.#signIn = signIn;
    this.#sharedContext = undefined;
    for (const tab of this.#idle.splice(0)) discard(tab);
  }

  async #takeOverCookies({ revision = 0, cookies = [] }: Partial<Session> = {}): Promise<void> {
    if (revision <= this.#revision) return;
    this.#revision = revision;
    await (await this.#sharedContext)?.addCookies(cookies);
  }

  #takeIdle({ origin, prefers, spares }: TabRequest): Tab | undefined {
    for (const tab of this.#idle) if (tab.isTainted) discard(tab);
    this.#idle = this.#idle.filter((tab) => !tab.isTainted);
    const own = this.#idle.filter((tab) => tab.origin === origin);
    const tabs = this.#idle.length + this.#limit.activeCount;
    const hasRoom = tabs <= MAX_TABS_PER_SLOT * this.#limit.concurrency;
    const tab = own.findLast((each) => prefers?.(each)) ?? own.findLast((each) => !(hasRoom && spares?.(each)));
    if (tab) this.#idle.splice(this.#idle.indexOf(tab), 1);
    // A tab of another origin makes room.
    else if (own.length === 0 && tabs > this.#limit.concurrency) discard(this.#idle.shift());
    return tab;
  }

  #running(): Promise<Browser> {
    if (this.#isClosed) throw new Error('the browser has been closed');
    return (this.#browser ??= this.#launch());
  }

  async #open({ origin, session }: TabRequest): Promise<Tab> {
    await this.#pins.cover([origin, ...this.#settings.trustOrigins]);
    if (this.#browser && this.#pins.hashes.size > this.#pinsAtLaunch) {
      this.#retired.push(this.#browser);
      this.#browser = this.#sharedContext = undefined;
    }
    const browser = await this.#running();
    const sharesSession = isSignedIn(this.#settings);
    const open = (): Promise<BrowserContext> => openContext(browser, this.#settings, origin, session);
    if (sharesSession) this.#sharedContext ??= open();
    return Tab.open(await (this.#sharedContext ?? open()), this.#settings, { origin, sharesSession });
  }

  async #launch(): Promise<Browser> {
    const pins = [...this.#pins.hashes];
    this.#pinsAtLaunch = pins.length;
    const browser = await launchBrowser(this.#settings, this.#onNotice, { pins });
    const addsHeaders = Object.keys(this.#settings.credentials).length > 0;
    if (addsHeaders || isSignedIn(this.#settings)) await guardBrowser(browser, this.#settings, this.#onRefusal);
    return browser.on('disconnected', () => {
      if (pins.length < this.#pinsAtLaunch) return;
      if (!this.#isClosed) this.#onNotice('The browser has died. Starting another.');
      this.#browser = this.#sharedContext = undefined;
      this.#idle = [];
    });
  }
}

/** Not awaited: a tab with a busy script is slow to close. Closing the browser ends whatever is left. */
function discard(tab: Tab | undefined): void {
  tab?.close().catch(() => {});
}
