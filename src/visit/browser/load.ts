import { setTimeout as sleep } from 'node:timers/promises';
import type { PageReading, ReadOptions, Reply } from '../../in-page/protocol.ts';
import { messageOf } from '../../model/errors.ts';
import type { Resource, VisitEnd, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { BODY_TOO_LARGE, DOM_TOO_LARGE, holdsPage, isRedirect, recordedHeaders } from '../answer.ts';
import { Hops } from '../hops.ts';
import { adoptClosedRoots, declaresClosedRoots } from './closed-roots.ts';
import type { Navigator } from './interceptor.ts';
import type { SiteMemory } from './site-memory.ts';
import type { Tab } from './tab.ts';

const DOCUMENT_REPLACED =
  /navigated|context was destroyed|Cannot find (default execution )?context|Promise was collected/i;
/** How long a page past its deadline gets to say what it is waiting for. */
const LAST_WORD_MS = 500;

/** The page has to be loaded once more: without a third-party script that hangs, or with it after all. */
export const AGAIN = Symbol('again');

/** One attempt at a page in a tab, from the request to the snapshot. Whatever ends it first decides how it ends. */
export class Load implements Navigator {
  readonly hops: Hops;
  #end: (end: VisitEnd | typeof AGAIN) => void = () => {};
  #isOver = false;
  #hasRequested = false;
  #redirectStatus: number | undefined;
  /** The answer that is shown, and how many hops led to it. */
  #shown: { status: number; headers: Record<string, string>; hops: number } | undefined;
  #sourceRequestId: string | undefined;
  readonly #withheld: string[] = [];
  readonly #tab: Tab;
  readonly #request: VisitRequest;
  readonly #settings: VisitSettings;
  readonly #memory: SiteMemory;
  readonly #endsAt: number;

  constructor(tab: Tab, request: VisitRequest, settings: VisitSettings, memory: SiteMemory, endsAt: number) {
    this.#tab = tab;
    this.#request = request;
    this.#settings = settings;
    this.#memory = memory;
    this.#endsAt = endsAt;
    this.hops = new Hops(request, settings.trustOrigins);
  }

  async run(signal: AbortSignal): Promise<VisitEnd | typeof AGAIN> {
    const tab = this.#tab;
    const ended = new Promise<VisitEnd | typeof AGAIN>((resolve) => {
      this.#end = (end) => {
        this.#isOver = true;
        resolve(end);
      };
    });
    const crash = (): void => this.#end({ kind: 'failed', rule: 'crash', reason: 'the tab crashed' });
    const deadline = setTimeout(() => void this.#timeOut(), this.#endsAt - performance.now());
    signal.addEventListener('abort', crash);
    tab.onCrash = crash;

    this.#load().catch((error: unknown) => this.#end({ kind: 'failed', rule: 'crash', reason: reasonOf(error) }));
    const end = await ended;

    clearTimeout(deadline);
    signal.removeEventListener('abort', crash);
    tab.onCrash = tab.interceptor.navigator = undefined;
    for (const event of ['pageFailed', 'pageTooLarge', 'stalled'] as const) tab.traffic.removeAllListeners(event);
    const leftHalfRead = end === AGAIN || end.kind === 'failed' || (end.kind !== 'loaded' && this.#shown !== undefined);
    tab.isSpoiled ||= leftHalfRead || (end.kind === 'loaded' && !end.snapshot.url.startsWith(`${tab.origin}/`));
    signal.throwIfAborted();
    return end;
  }

  mayRequest(url: string): boolean {
    if (!this.#hasRequested) {
      this.#hasRequested = true;
      return true;
    }
    const end = this.hops.take({ url, status: this.#redirectStatus });
    this.#redirectStatus = undefined;
    if (end) this.#turnBack(end, end.kind === 'refused-hop' && end.refusal.rule === 'file');
    return end === undefined;
  }

  mayShow(status: number, headers: Record<string, string>): boolean {
    if (isRedirect(status, headers)) {
      this.#redirectStatus = status;
      return true;
    }
    const answer = { status, headers: recordedHeaders(headers) };
    const isPage = holdsPage(status, headers);
    if (isPage) this.#shown = { ...answer, hops: this.hops.taken.length };
    else this.#turnBack({ kind: 'answered', ...answer }, status < 300);
    return isPage;
  }

  isStalled(url: string): boolean {
    const isStalled = this.#memory.isStalled(url);
    if (isStalled) this.#withheld.push(url);
    return isStalled;
  }

  /** A page whose script starts a download stays where it is, and is read. */
  #turnBack(end: VisitEnd, isDownload: boolean): void {
    if (isDownload && this.#shown) this.hops.taken.length = this.#shown.hops;
    else this.#end(end);
  }

  async #load(): Promise<void> {
    const tab = this.#tab;
    const { url } = this.#request;
    await tab.reset(this.#request.session);
    // To the same address with another fragment, the browser would only scroll.
    if (url.includes('#') && tab.loads > 0) await tab.cdp.send('Page.navigate', { url: 'about:blank' });
    await Promise.all([tab.interceptor.refuseWrites(false), tab.interceptor.watchFor(this.#memory.stalled)]);
    if (this.#isOver) return;

    tab.loads += 1;
    tab.interceptor.navigator = this;
    tab.traffic.clear();
    tab.traffic.on('pageFailed', (error) => this.#end(networkFailure(error)));
    tab.traffic.on('pageTooLarge', () => this.#end(BODY_TOO_LARGE));
    tab.traffic.on('stalled', (resource) => this.#onStalled(resource));

    const { errorText } = await tab.cdp.send('Page.navigate', { url });
    if (errorText) return this.#end(networkFailure(errorText));
    const reading = await this.#read();
    if (reading) await this.#finish(reading);
  }

  /** Drives the page's reading. A redirect by script or refresh starts it anew. */
  async #read(): Promise<PageReading | undefined> {
    const tab = this.#tab;
    for (let reply: Reply = { kind: 'new-document' }; !this.#isOver; ) {
      if (reply.kind === 'done') return reply;
      if (reply.kind === 'too-large') this.#end(DOM_TOO_LARGE);
      try {
        reply = JSON.parse(
          await (reply.kind === 'sync' ? this.#resume(reply) : tab.call('read', this.#options())),
        ) as Reply;
      } catch (error) {
        if (!DOCUMENT_REPLACED.test(messageOf(error))) throw error;
        reply = { kind: 'new-document' };
      }
    }
    return undefined;
  }

  async #resume({ clicking }: { clicking: boolean }): Promise<string> {
    const { interceptor, traffic, cdp } = this.#tab;
    await interceptor.refuseWrites(clicking);
    const loaded = await traffic.idle();
    if (traffic.pageRequestId !== undefined && traffic.pageRequestId !== this.#sourceRequestId) {
      this.#sourceRequestId = traffic.pageRequestId;
      const source = await cdp
        .send('Network.getResponseBody', { requestId: traffic.pageRequestId })
        .catch(() => undefined);
      if (!source || declaresClosedRoots(source.body)) await adoptClosedRoots(cdp);
    }
    return this.#tab.call('resume', loaded);
  }

  #options(): ReadOptions {
    const { timeoutMs, waitFor, explore, trustOrigins } = this.#settings;
    const remainingMs = this.#endsAt - performance.now();
    return { timeoutMs, remainingMs, waitFor, explore, ownOrigins: trustOrigins, background: this.#memory.background };
  }

  async #finish({ snapshot, wait, errors, routes, background, isBlank }: PageReading): Promise<void> {
    if (isBlank && this.#withheld.length > 0) {
      this.#memory.need(this.#withheld);
      return this.#end(AGAIN);
    }
    this.#memory.learn(background);
    const { status = 200, headers = {} } = this.#shown ?? {};
    const resources = this.#tab.traffic.resources.map((resource) => ({ ...resource }));
    const session = this.#request.captureSession ? await this.#tab.session() : undefined;
    this.#end({ kind: 'loaded', status, headers, snapshot, resources, errors, routes, wait, session });
  }

  /** A script or style that hangs keeps the parser or the `load` event back, and no wait would get past it. */
  #onStalled(resource: Resource): void {
    if (!resource.own && resource.type !== 'frame' && this.#memory.noteStalled(resource.url)) this.#end(AGAIN);
  }

  async #timeOut(): Promise<void> {
    let pending: string[] | undefined = this.#tab.traffic.pending;
    if (pending.length === 0 || this.#shown) {
      const inPage = await Promise.race([this.#tab.call('pending').catch(() => []), sleep(LAST_WORD_MS, undefined)]);
      pending = inPage && [...pending, ...inPage];
    }
    const cause = pending
      ? `waiting for ${pending.slice(0, 3).join(', ') || 'the page to settle'}`
      : 'while a script kept the page busy';
    this.#end({ kind: 'failed', rule: 'timeout', reason: `timed out ${cause}` });
  }
}

function networkFailure(errorText: string): VisitEnd {
  return { kind: 'failed', rule: 'network', reason: describeNetworkError(errorText) };
}

function reasonOf(error: unknown): string {
  const message = messageOf(error).split('\n')[0] ?? '';
  return /closed|crashed/i.test(message) ? 'the tab crashed' : `could not be read (${message.slice(0, 200)})`;
}
