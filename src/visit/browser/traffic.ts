import { EventEmitter, once } from 'node:events';
import type { CDPSession } from 'playwright';
import { LIMITS } from '../../model/limits.ts';
import { REFUSED_HEADER } from '../../model/stand-in.ts';
import { withoutQuery } from '../../model/url-parts.ts';
import type { Resource } from '../../model/visit.ts';
import { maskVolatile } from '../faults.ts';
import { hashOf, validatorOf } from '../validator.ts';

const TYPES: Record<string, Resource['type'] | undefined> = {
  Script: 'script',
  Stylesheet: 'style',
  Document: 'frame',
  Fetch: 'data',
  XHR: 'data',
  EventSource: 'socket',
};
/** The request types that the in-page tracker cannot see. It tracks data requests itself, with their bodies. */
const AWAITED = new Set(['Script', 'Stylesheet', 'Document', 'Image']);
const MAX_RESOURCES = 5000;
/** A body that has been silent for this long when the page is read counts as stalled. */
const STALLED_BODY_MS = 1000;
const MIN_LARGE_FRAME_BYTES = 256 * 1024;

interface Transfer {
  resource: Resource | undefined;
  isPage: boolean;
  bytes: number;
  /** A script, style or JSON is expected, so an HTML response is an error. */
  wantsCode: boolean;
  /** When the last part of the response arrived. */
  lastDataAt?: number;
  idleTimeout?: NodeJS.Timeout;
}

interface Events {
  idle: [];
  /** A script, style or frame has run into its idle timeout, and is not waited for any more. */
  hung: [resource: Resource];
  pageFailed: [error: string];
  /** The page's body, or that of one of its frames, is past the limit. */
  pageTooLarge: [];
  /** A frame has grown large enough to need the size guard. Once for each frame. */
  largeFrame: [];
}

/** What a tab has requested since its visit began, and which scripts, styles and frames it still waits for. */
export class Traffic extends EventEmitter<Events> {
  resources: Resource[] = [];
  /** The requests that the tab did not send. */
  blocked: Resource[] = [];
  /** The id of the request for the document that is shown. */
  pageRequestId: string | undefined;
  /** The resources that came without a validator, with the ids by which their bodies can be had. */
  readonly unvalidated: Map<Resource, string> = new Map();
  /** An answer has set a cookie, which the page's scripts may be unable to see. */
  gotCookie = false;
  #arrived = false;
  readonly #transfers = new Map<string, Transfer>();
  readonly #awaited = new Map<string, string>();

  constructor(
    cdp: CDPSession,
    mainFrameId: string,
    isOwn: (url: string) => boolean,
    idleTimeoutMs: (own: boolean) => number,
  ) {
    super();
    cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, request, type = '', frameId }) => {
      // A redirect keeps its id. A worker's script has no loader, and its end is reported to another CDP target.
      if (this.#transfers.has(requestId) || loaderId === '' || request.url.startsWith('data:image')) return;
      const isPage = type === 'Document' && frameId === mainFrameId;
      const kind = isPage || !request.url.startsWith('http') ? undefined : TYPES[type];
      const { url, method, postData } = request;
      const body = postData === undefined ? {} : { bodyHash: hashOf(maskVolatile(postData)) };
      const resource = kind && { url, method, type: kind, own: isOwn(url), ...body };
      const wantsCode = kind === 'script' || kind === 'style' || (kind === 'data' && asksForData(request));
      const transfer: Transfer = { resource, isPage, bytes: 0, wantsCode };
      this.#transfers.set(requestId, transfer);
      if (resource && this.resources.length < MAX_RESOURCES) this.resources.push(resource);

      if (!AWAITED.has(type)) return;
      this.#awaited.set(requestId, isPage ? 'the server' : request.url);
      if (isPage) return;
      transfer.idleTimeout = setTimeout(
        () => {
          this.#release(requestId);
          if (resource) this.emit('hung', resource);
        },
        idleTimeoutMs(resource?.own ?? false),
      ).unref();
    });

    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      const transfer = this.#transfers.get(requestId);
      if (transfer?.resource) {
        // The page sees a 304 as the 200 that its cache holds.
        transfer.resource.status = response.status === 304 ? 200 : response.status;
        const headers = Object.entries(response.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
        transfer.resource.validator = validatorOf(Object.fromEntries(headers));
        if (REFUSED_HEADER in response.headers) transfer.resource.refused = true;
        if (transfer.wantsCode && response.mimeType === 'text/html') transfer.resource.isHtml = true;
        transfer.lastDataAt = performance.now();
      }
      if (transfer?.isPage) this.#showDocument(requestId);
    });
    cdp.on('Network.responseReceivedExtraInfo', ({ headers }) => {
      this.gotCookie ||= Object.keys(headers).some((name) => name.toLowerCase() === 'set-cookie');
    });
    cdp.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const transfer = this.#transfers.get(requestId);
      if (transfer) transfer.lastDataAt = performance.now();
      if (!transfer?.isPage && transfer?.resource?.type !== 'frame') return;
      const wasSmall = transfer.bytes < MIN_LARGE_FRAME_BYTES;
      transfer.bytes += dataLength;
      if (!transfer.isPage && wasSmall && transfer.bytes >= MIN_LARGE_FRAME_BYTES) this.emit('largeFrame');
      if (transfer.bytes > LIMITS.pageBytes) this.emit('pageTooLarge');
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => {
      const resource = this.#transfers.get(requestId)?.resource;
      if (resource && !resource.validator) this.unvalidated.set(resource, requestId);
      this.#finish(requestId);
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled, blockedReason }) => {
      const transfer = this.#transfers.get(requestId);
      const isWithheld = blockedReason === 'inspector' || errorText.includes('BLOCKED_BY_CLIENT');
      if (isWithheld) this.#block(transfer?.resource);
      else if (transfer?.resource) transfer.resource.error = canceled ? 'aborted' : errorText;
      else if (transfer?.isPage && !canceled) this.emit('pageFailed', errorText);
      this.#finish(requestId);
    });
    cdp.on('Network.webSocketCreated', ({ requestId, url }) => {
      const resource: Resource = { url, method: 'GET', type: 'socket', own: isOwn(url.replace(/^ws/, 'http')) };
      this.resources.push(resource);
      this.#transfers.set(requestId, { resource, isPage: false, bytes: 0, wantsCode: false });
    });
    cdp.on('Network.webSocketFrameError', ({ requestId }) => {
      const resource = this.#transfers.get(requestId)?.resource;
      if (resource) resource.error = 'the connection failed';
    });
  }

  /** Forgets all that earlier visits requested. */
  clear(): void {
    for (const requestId of this.#transfers.keys()) this.#finish(requestId);
    this.resources = [];
    this.blocked = [];
    this.unvalidated.clear();
    this.gotCookie = false;
    this.#arrived = false;
  }

  /** Resolves once nothing is awaited, and says whether anything arrived since it last did. */
  async idle(): Promise<boolean> {
    while (this.#awaited.size > 0) await once(this, 'idle');
    const arrived = this.#arrived;
    this.#arrived = false;
    return arrived;
  }

  /** A copy of `resources` as they stand now. */
  snapshot(): Resource[] {
    const silentSince = performance.now() - STALLED_BODY_MS;
    const stalled = [...this.#transfers.values()].filter(({ lastDataAt = Infinity }) => lastDataAt < silentSince);
    const isStalled = new Set(stalled.map(({ resource }) => resource));
    return this.resources.map((resource) => ({ ...resource, ...(isStalled.has(resource) && { isStalled: true }) }));
  }

  get pending(): string[] {
    return [...this.#awaited.values()];
  }

  /** Ends the requests of the previous document, for which CDP sends no event. */
  #showDocument(requestId: string): void {
    for (const other of this.#transfers.keys()) if (other !== requestId) this.#finish(other);
    // Failed requests are kept: one may be why the page navigated, as to an error page.
    this.resources = this.resources.filter(
      ({ status = 0, error = 'aborted', isHtml, refused }) => status >= 400 || error !== 'aborted' || isHtml || refused,
    );
    this.pageRequestId = requestId;
  }

  #block(resource: Resource | undefined): void {
    this.resources = this.resources.filter((other) => other !== resource);
    if (resource && this.blocked.length < MAX_RESOURCES) this.blocked.push(resource);
  }

  #finish(requestId: string): void {
    this.#release(requestId);
    this.#transfers.delete(requestId);
  }

  #release(requestId: string): void {
    clearTimeout(this.#transfers.get(requestId)?.idleTimeout);
    if (!this.#awaited.delete(requestId)) return;
    this.#arrived = true;
    if (this.#awaited.size === 0) this.emit('idle');
  }
}

/** Whether its `Accept` header or its file's ending shows that a request does not want HTML, as some do. */
function asksForData({ url, headers }: { url: string; headers: Record<string, string> }): boolean {
  const accepted = Object.entries(headers).find(([name]) => name.toLowerCase() === 'accept')?.[1] ?? '';
  return (
    accepted.includes('json') || /\/[^/]*\.(?:json|md|markdown|txt|ya?ml|xml|csv|js|wasm)$/i.test(withoutQuery(url))
  );
}
