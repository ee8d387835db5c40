import type { CDPSession } from 'playwright';
import type { Inspection, PageError, Spotlight } from '../../../model/inspection.ts';
import type { VisitSettings } from '../../../model/visit.ts';
import type { Tab } from '../tab.ts';
import { findScriptedFragments, findViolations, takeScreenshots } from './open-page.ts';
import { pageErrorOf } from './page-error.ts';
import { RequestLog } from './request-log.ts';

const MAX_PAGE_ERRORS = 20;
/** Chromium upgrades some requests to https before it tells of them. Only its log still has the address as written. */
const MIXED_CONTENT = /^Mixed Content: .* insecure [\w ]+ '((?:http|ws):\/\/[^']+)'/;

/** Records what goes wrong in a tab, from just before a page is requested until `close`. */
export class Inspector {
  hasLooked = false;
  #seen: Pick<Inspection, 'screenshots' | 'scriptedFragments' | 'violations'> = {};
  /** The page's address, once its document has replaced the one before. */
  #address: string | undefined;
  #isClicking = false;
  readonly #exceptions = new Map<number, PageError>();
  readonly #consoleErrors = new Map<string, PageError>();
  /** The page errors that came after a request had been refused. */
  readonly #afterRefusal = new Set<PageError>();
  readonly #insecureUrls = new Set<string>();
  readonly #requests: RequestLog;
  readonly #stopListening: () => void;
  readonly #tab: Tab;
  readonly #idleTimeoutMs: number;
  readonly #a11y: boolean;
  readonly #spotlights: Spotlight[] | undefined;

  constructor(tab: Tab, { timeoutMs, a11y = false }: VisitSettings, spotlights: Spotlight[] | undefined) {
    const { on, cancel } = subscriptionsOf(tab.cdp);
    this.#tab = tab;
    this.#idleTimeoutMs = timeoutMs / 6;
    this.#a11y = a11y;
    this.#spotlights = spotlights;
    this.#stopListening = cancel;
    this.#requests = new RequestLog(on, tab, () => this.#address !== undefined);

    on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId === undefined && frame.url.startsWith('http')) this.#address = frame.url;
    });
    on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const { exceptionId, exception, text, stackTrace, url = '', lineNumber, columnNumber } = details;
      // A syntax error has a place, but no stack.
      const place = stackTrace ?? { callFrames: [{ functionName: '', url, lineNumber, columnNumber }] };
      const thrown = exception ?? { type: 'string', value: text.replace(/^Uncaught (\(in promise\) )?/, '') };
      if (!this.#accepts(this.#exceptions)) return;
      const pageError = pageErrorOf([thrown], place);
      const isRepeat = [...this.#exceptions.values()].some(({ message }) => message === pageError.message);
      if (!isRepeat) this.#exceptions.set(exceptionId, this.#markIfAfterRefusal(pageError));
    });
    // A rejection that is handled late.
    on('Runtime.exceptionRevoked', ({ exceptionId }) => this.#exceptions.delete(exceptionId));
    on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      if ((type !== 'error' && type !== 'assert') || !this.#accepts(this.#consoleErrors)) return;
      const pageError = pageErrorOf(args, stackTrace);
      this.#consoleErrors.set(
        pageError.message,
        this.#consoleErrors.get(pageError.message) ?? this.#markIfAfterRefusal(pageError),
      );
    });
    on('Log.entryAdded', ({ entry }) => {
      const url = MIXED_CONTENT.exec(entry.text)?.[1];
      if (url && this.#accepts(this.#insecureUrls)) this.#insecureUrls.add(url);
    });
    // Commands run in order, so these hold before the page is requested. If they fail, so does the load.
    for (const domain of ['Runtime', 'Log'] as const) tab.cdp.send(`${domain}.enable`).catch(() => {});
  }

  /** While the crawler clicks, writes are refused, so the errors that scripts then report are not recorded. */
  setPhase({ ready, pressing }: { ready: boolean; pressing?: string }): void {
    this.#requests.countsWaits = !ready;
    this.#isClicking = pressing !== undefined;
  }

  /** Call it once the page is ready, before anything is scrolled or pressed. */
  async lookAtOpenPage(): Promise<void> {
    const tab = this.#tab;
    this.hasLooked = true;
    if (this.#spotlights) this.#seen = { screenshots: await takeScreenshots(tab, this.#spotlights) };
    else {
      const scriptedFragments = await findScriptedFragments(tab);
      this.#seen = { scriptedFragments, violations: this.#a11y ? await findViolations(tab) : undefined };
    }
  }

  /** Returns `undefined` if no page was shown. */
  async close(options: {
    hung: string[];
    isStopped: boolean;
    mayLackAnswer: boolean;
  }): Promise<Inspection | undefined> {
    this.#stopListening();
    if (this.#address === undefined) return undefined;
    // A page that never got ready is pictured as it stands.
    if (this.#spotlights && !this.hasLooked && !options.isStopped) await this.lookAtOpenPage();
    const overHttp = this.#address.startsWith('https:')
      ? this.#requests.urls.filter((url) => url.startsWith('http:'))
      : [];
    const refused = options.mayLackAnswer ? this.#refused : undefined;
    const isOwnFault = (pageError: PageError): boolean => refused === undefined || !this.#afterRefusal.has(pageError);
    return {
      exceptions: [...this.#exceptions.values()].filter(isOwnFault),
      consoleErrors: [...this.#consoleErrors.values()].filter(isOwnFault),
      refused,
      insecureUrls: [...new Set([...this.#insecureUrls, ...overHttp])],
      ...this.#requests.report(options.hung, this.#idleTimeoutMs),
      ...this.#seen,
    };
  }

  get #refused(): string | undefined {
    const request = this.#tab.traffic.resources.find(({ refused }) => refused);
    return request && `${request.method} ${request.url}`;
  }

  #markIfAfterRefusal(pageError: PageError): PageError {
    if (this.#refused !== undefined) this.#afterRefusal.add(pageError);
    return pageError;
  }

  #accepts({ size }: { size: number }): boolean {
    return this.#address !== undefined && !this.#isClicking && size < MAX_PAGE_ERRORS;
  }
}

/** A session's `on`, and a way to take back all that was registered through it. */
function subscriptionsOf(cdp: CDPSession): { on: CDPSession['on']; cancel: () => void } {
  const undo: (() => void)[] = [];
  const on = (...args: Parameters<CDPSession['on']>): CDPSession => {
    undo.push(() => cdp.off(...args));
    return cdp.on(...args);
  };
  return { on: on as CDPSession['on'], cancel: () => undo.splice(0).forEach((off) => off()) };
}
