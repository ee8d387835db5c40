import type { ReadOptions, Reply } from '../../in-page/protocol.ts';
import { messageOf } from '../../model/errors.ts';
import type { Resource, VisitEnd, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { isRedirect } from '../../net/http-response.ts';
import { BODY_TOO_LARGE, DOM_TOO_LARGE, holdsPage, recordedHeaders } from '../answer.ts';
import { Hops } from '../hops.ts';
import { capturePage, type Done, withheldContent } from './capture.ts';
import { adoptClosedRoots, declaresClosedRoots } from './closed-roots.ts';
import type { ControlMemory } from './control-memory.ts';
import { whyNotConnected } from './egress-proxy.ts';
import type { IgnoredRequests } from './ignored-requests.ts';
import { Inspector } from './inspect/inspector.ts';
import type { NavigationPolicy } from './interceptor.ts';
import { crashFailure, networkFailure, TAB_CRASHED, timeoutFailure } from './load-failures.ts';
import { PressPhase } from './press-phase.ts';
import { authenticateFailedSockets } from './socket-auth.ts';
import type { Tab } from './tab.ts';
import { canShowRoute } from './warm-tab.ts';

const DOCUMENT_REPLACED =
  /navigated|context was destroyed|Cannot find (default execution )?context|Promise was collected/i;

/** How many times the page's timeout a check may spend on screenshots and accessibility rules. */
const MAX_LOOK_TIMEOUTS = 4;

/** What the earlier pages of an origin have shown. */
export interface SiteMemory {
  ignored: IgnoredRequests;
  controls: ControlMemory;
}

/**
 * Load the page again: without a hung third-party script, with it after all, with a web socket's password, or to press
 * the rest of its controls after one has replaced it.
 */
export const RELOAD = Symbol('reload');

/** One attempt at a page in a tab, from the request to the snapshot. The first call of `#end` decides the result. */
export class PageLoad implements NavigationPolicy {
  readonly hops: Hops;
  readonly path: 'full' | 'in-app';
  #end: (end: VisitEnd | typeof RELOAD) => void = () => {};
  #isOver = false;
  #hasRequested = false;
  #redirectStatus: number | undefined;
  /** The response that is shown, and how many hops led to it. */
  #shown: { status: number; headers: Record<string, string>; hops: number } | undefined;
  #source: { requestId: string; html: string | undefined } | undefined;
  /** How many of the tab's resources were asked for by earlier routes. */
  #earlierResources = 0;
  #inspector: Inspector | undefined;
  /** The page has read the stub response to a write that the guard refused. */
  #hasReadStandIn = false;
  readonly #startedAt = performance.now();
  readonly #withheld: string[] = [];
  readonly #tab: Tab;
  readonly #request: VisitRequest;
  readonly #settings: VisitSettings;
  readonly #ignored: IgnoredRequests;
  readonly #presses: PressPhase;
  readonly #endsAt: number;
  /** Moves the deadline to this long after `#endsAt`. */
  #extendBy: (extraMs: number) => void = () => {};

  constructor(tab: Tab, request: VisitRequest, settings: VisitSettings, site: SiteMemory, endsAt: number) {
    this.#tab = tab;
    this.#request = request;
    this.#settings = settings;
    this.#ignored = site.ignored;
    this.#presses = new PressPhase(tab, settings, site.controls);
    this.#endsAt = endsAt;
    this.hops = new Hops(request, settings.trustOrigins);
    this.path = canShowRoute(tab, request) ? 'in-app' : 'full';
  }

  async run(signal: AbortSignal): Promise<VisitEnd | typeof RELOAD> {
    const tab = this.#tab;
    const ended = new Promise<VisitEnd | typeof RELOAD>((resolve) => {
      this.#end = (end) => {
        this.#isOver = true;
        resolve(end);
      };
    });
    const crash = (): void => this.#end(TAB_CRASHED);
    const timeOut = async (): Promise<void> => this.#end(await timeoutFailure(tab, this.#shown !== undefined));
    let deadline: NodeJS.Timeout | undefined;
    this.#extendBy = (extraMs) => {
      clearTimeout(deadline);
      if (!this.#isOver) deadline = setTimeout(() => void timeOut(), this.#endsAt + extraMs - performance.now());
    };
    this.#extendBy(0);
    signal.addEventListener('abort', crash);
    tab.onCrash = crash;

    (this.path === 'in-app' ? this.#showRoute() : this.#load()).catch((error: unknown) =>
      this.#end(crashFailure(error)),
    );
    const end = await ended;

    clearTimeout(deadline);
    if (end !== RELOAD && end.kind === 'failed' && !signal.aborted) this.#presses.fail();
    const inspection = await this.#inspector?.close({
      hung: this.#withheld,
      mayLackAnswer: this.#hasReadStandIn || (end !== RELOAD && end.kind === 'failed'),
      isStopped: signal.aborted,
    });
    signal.removeEventListener('abort', crash);
    tab.onCrash = tab.interceptor.policy = undefined;
    for (const event of ['pageFailed', 'pageTooLarge', 'hung'] as const) tab.traffic.removeAllListeners(event);
    const leftHalfRead =
      end === RELOAD || end.kind === 'failed' || (end.kind !== 'loaded' && this.#shown !== undefined);
    tab.isTainted ||= leftHalfRead || (end.kind === 'loaded' && !end.address.startsWith(`${tab.origin}/`));
    signal.throwIfAborted();
    return inspection && end !== RELOAD && (end.kind === 'loaded' || end.kind === 'failed')
      ? { ...end, inspection }
      : end;
  }

  mayRequest(url: string): boolean {
    if (this.path === 'in-app') {
      this.#end({ kind: 'failed', rule: 'network', reason: 'the app asked for a full load' });
      return false;
    }
    if (!this.#hasRequested) {
      this.#hasRequested = true;
      return true;
    }
    const end = this.hops.take({ url, status: this.#redirectStatus });
    this.#redirectStatus = undefined;
    if (end) this.#cancelNavigation(end, end.kind === 'refused-hop' && end.refusal.rule === 'file');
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
    else this.#cancelNavigation({ kind: 'answered', ...answer }, status < 300);
    return isPage;
  }

  isHung(url: string): boolean {
    const isHung = this.#ignored.isHung(url);
    if (isHung) this.#withheld.push(url);
    return isHung;
  }

  /** A page whose script starts a download stays where it is, and is read. */
  #cancelNavigation(end: VisitEnd, isDownload: boolean): void {
    if (isDownload && this.#shown) this.hops.taken.length = this.#shown.hops;
    else this.#end(end);
  }

  async #load(): Promise<void> {
    const tab = this.#tab;
    const { url } = this.#request;
    tab.app = undefined;
    await tab.reset(this.#request.session);
    // To the same address with another fragment, the browser would only scroll.
    if (url.includes('#') && tab.loads > 0) await tab.cdp.send('Page.navigate', { url: 'about:blank' });
    await Promise.all([
      tab.interceptor.refuseWrites(false),
      tab.interceptor.interceptHung(this.#ignored.hung),
      tab.observeScripts(this.#request.observeScripts === true),
    ]);
    if (this.#isOver) return;
    if (this.#settings.inspect) this.#inspector = new Inspector(tab, this.#settings, this.#request.spotlights);

    tab.loads += 1;
    tab.interceptor.policy = this;
    tab.traffic.clear();
    tab.traffic.on('pageFailed', (error) => void this.#failWith(error));
    tab.traffic.on('pageTooLarge', () => this.#end(BODY_TOO_LARGE));
    tab.traffic.on('hung', (resource) => this.#onHung(resource));

    const { errorText, isDownload } = await tab.cdp.send('Page.navigate', { url });
    // An answer that names no type may turn out to be a file.
    if (isDownload && this.#shown)
      return this.#end({ kind: 'answered', status: this.#shown.status, headers: this.#shown.headers });
    if (errorText) return this.#failWith(errorText);
    await this.#read();
  }

  async #failWith(errorText: string): Promise<void> {
    if (!errorText.includes('ERR_SOCKS_')) return this.#end(networkFailure(errorText));
    // Meanwhile the browser shows its error page, which must not be read.
    this.#isOver = true;
    this.#end(await whyNotConnected(this.hops.taken.at(-1)?.url ?? this.#request.url));
  }

  async #showRoute(): Promise<void> {
    const { interceptor, traffic } = this.#tab;
    interceptor.policy = this;
    traffic.on('pageTooLarge', () => this.#end(BODY_TOO_LARGE));
    this.#earlierResources = traffic.resources.length;
    await this.#read(this.#request.url);
  }

  /** Runs the in-page script until it has a snapshot. A redirect by script or refresh restarts it. */
  async #read(navigateTo?: string): Promise<void> {
    for (let reply: Reply = { kind: 'new-document' }; !this.#isOver; ) {
      if (reply.kind === 'done') return this.#finish(reply);
      if (reply.kind === 'too-large') return this.#end(DOM_TOO_LARGE);
      try {
        const next =
          reply.kind === 'sync' ? this.#resume(reply) : this.#tab.call('read', { ...this.#options(), navigateTo });
        reply = JSON.parse(await next) as Reply;
      } catch (error) {
        if (!DOCUMENT_REPLACED.test(messageOf(error))) throw error;
        reply = { kind: 'new-document' };
      }
    }
  }

  async #resume(sync: Extract<Reply, { kind: 'sync' }>): Promise<string> {
    const tab = this.#tab;
    this.#inspector?.setPhase(sync);
    if (sync.ready && this.#inspector?.hasLooked === false) {
      // The time that the inspection takes does not count against the page's timeout.
      const [startedAt, { timeoutMs }] = [performance.now(), this.#settings];
      this.#extendBy(MAX_LOOK_TIMEOUTS * timeoutMs);
      await this.#inspector.lookAtOpenPage();
      this.#extendBy(performance.now() - startedAt);
    }
    if (sync.extraMs > 0) this.#extendBy(sync.extraMs);
    await this.#presses.announce(sync.pressing, this.#request);
    const loaded = await tab.traffic.idle();
    const requestId = tab.traffic.pageRequestId;
    if (this.path === 'full' && requestId !== undefined && requestId !== this.#source?.requestId) {
      const html = (await tab.bodyOf(requestId))?.toString();
      this.#source = { requestId, html };
      if (html === undefined || declaresClosedRoots(html)) await adoptClosedRoots(tab.cdp);
    }
    return tab.call('resume', loaded, tab.interceptor.takeRefusedWrites());
  }

  #options(): ReadOptions {
    const { timeoutMs, waitFor, trustOrigins, inspect } = this.#settings;
    const remainingMs = this.#endsAt - performance.now();
    const { background } = this.#ignored;
    const { minWaitMs = 0 } = this.#request;
    const controls = this.#presses.known;
    return {
      timeoutMs,
      remainingMs,
      minWaitMs,
      waitFor,
      controls,
      ownOrigins: trustOrigins,
      background,
      inspects: inspect,
    };
  }

  async #finish(done: Done): Promise<void> {
    if (done.isBlank && this.#withheld.length > 0) {
      this.#ignored.markNeeded(this.#withheld);
      return this.#end(RELOAD);
    }
    const { page, traffic } = this.#tab;
    if (await authenticateFailedSockets(page.context(), traffic.resources, this.#settings.credentials, this.#startedAt))
      return this.#end(RELOAD);
    this.#presses.finish(done);
    if (done.wasCutShort) {
      if (this.#endsAt - performance.now() > this.#settings.timeoutMs / 2) return this.#end(RELOAD);
      done.unread = { ...done.unread, partly: 'time' };
    }
    this.#hasReadStandIn = done.hasReadStandIn || done.isBlank;
    this.#ignored.markUseful(done.gaveText);
    this.#ignored.addBackground(done.background);
    const captured = await capturePage(
      this.#tab,
      done,
      this.#request,
      this.#source?.html,
      this.#earlierResources,
      this.#presses.cookies,
    );
    const { status = 200, headers = {} } = this.#shown ?? {};
    const withheld = withheldContent(this.#tab, this.#settings, this.#ignored);
    this.#end({ kind: 'loaded', status, headers, ...captured, withheld });
  }

  /** A hung script or style blocks the parser or the `load` event, so a third party's is dropped in a reload. */
  #onHung(resource: Resource): void {
    if (!resource.own && resource.type !== 'frame' && this.#ignored.addHung(resource.url)) this.#end(RELOAD);
  }
}
