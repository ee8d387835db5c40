import type { CDPSession } from 'playwright';
import { isMarkedAsPrefetch } from '../../../auth/guard/write.ts';
import type { Inspection, RequestType, TroubledRequest } from '../../../model/inspection.ts';
import { describeNetworkError } from '../../../net/network-error.ts';
import type { Tab } from '../tab.ts';
import { errorIn, MAX_ERROR_BODY_BYTES } from './error-body.ts';

/** Other types, such as icons and prefetches, are not logged. */
const TYPES: Record<string, RequestType | undefined> = {
  Script: 'script',
  Stylesheet: 'style',
  Image: 'image',
  Font: 'font',
  Document: 'frame',
  Fetch: 'data',
  XHR: 'data',
  Media: 'media',
};
const MAX_REQUESTS = 5000;
const MAX_REPORTED = 100;

interface Entry extends TroubledRequest {
  sentAt: number;
  isPage: boolean;
  isPrefetch: boolean;
  isJson?: boolean;
  outcome?: 'aborted' | 'withheld' | 'insecure';
}

/** The requests of one load, with how each ended. */
export class RequestLog {
  /** False once the page is ready: later requests do not add to `waitedMs`. */
  countsWaits = true;
  #mainFrameId: string | undefined;
  readonly #entries = new Map<string, Entry>();
  readonly #waits: [fromMs: number, toMs: number][] = [];

  constructor(on: CDPSession['on'], tab: Tab, isShown: () => boolean) {
    on('Network.requestWillBeSent', ({ requestId, loaderId, frameId, request, type: name = '', redirectResponse }) => {
      if (redirectResponse) return this.#noteWait(this.#entries.get(requestId), redirectResponse.timing);
      // Until its document is shown, all but the page's own request belongs to the page before.
      if (!isShown() && name !== 'Document') return;
      const { url, method, headers } = request;
      const type = TYPES[name];
      this.#mainFrameId ??= frameId;
      // A worker's script has no loader, and its end is reported to another CDP target.
      if (!type || loaderId === '' || !url.startsWith('http')) return;
      if (this.#entries.size >= MAX_REQUESTS) return;
      const isPage = type === 'frame' && (!isShown() || frameId === this.#mainFrameId);
      const facts = { sentAt: performance.now(), isPage, isPrefetch: isMarkedAsPrefetch(headers) };
      this.#entries.set(requestId, { url, method, type, own: tab.isOwn(url), ...facts });
    });
    on('Network.responseReceived', ({ requestId, response }) => {
      const entry = this.#entries.get(requestId);
      if (!entry) return;
      entry.status = response.status;
      entry.isHtml = response.mimeType === 'text/html';
      entry.isJson = /[/+]json$/.test(response.mimeType);
      this.#noteWait(entry, response.timing);
    });
    on('Network.loadingFinished', ({ requestId, encodedDataLength }) => {
      const entry = this.#entries.get(requestId);
      // A `.json` file is no API: one with translations may well have a key "error".
      const isApi = entry?.own && entry.type === 'data' && entry.isJson && !/\.json(?:\?|$)/.test(entry.url);
      if (!isApi || entry.status !== 200 || encodedDataLength > MAX_ERROR_BODY_BYTES) return;
      void tab.bodyOf(requestId).then((body) => {
        if (body !== undefined && body.length <= MAX_ERROR_BODY_BYTES) entry.errorInBody = errorIn(String(body));
      });
    });
    on('Network.loadingFailed', ({ requestId, errorText, canceled, blockedReason, corsErrorStatus }) => {
      const entry = this.#entries.get(requestId);
      if (!entry) return;
      if (blockedReason === 'inspector' || errorText.includes('BLOCKED_BY_CLIENT')) entry.outcome = 'withheld';
      else if (blockedReason === 'mixed-content') entry.outcome = 'insecure';
      else if (blockedReason) entry.error = `blocked by the browser (${blockedReason})`;
      else if (corsErrorStatus) entry.error = `refused by CORS (${corsErrorStatus.corsError})`;
      else if (errorText.includes('BLOCKED_BY_ORB')) entry.error = `the answer is no ${entry.type}`;
      else if (canceled) entry.outcome = 'aborted';
      else entry.error = describeNetworkError(errorText);
    });
  }

  get urls(): string[] {
    return [...this.#entries.values()].filter(({ isPage }) => !isPage).map(({ url }) => url);
  }

  /** `hung` lists the URLs blocked for hanging. Any other request, except for data, has hung after `idleTimeoutMs`. */
  report(hung: string[], idleTimeoutMs: number): Pick<Inspection, 'requests' | 'withheld' | 'waitedMs'> {
    const troubled = new Map<string, TroubledRequest>();
    const withheld: Inspection['withheld'] = [];
    for (const { sentAt, isPage, isPrefetch, isJson: _, outcome, ...request } of this.#entries.values()) {
      const { url, method, type, status, isHtml, error, errorInBody } = request;
      if (outcome === 'withheld') withheld.push({ url, type });
      if (isPage || isPrefetch) continue;
      const isSilent = status === undefined && error === undefined;
      const hasHung = outcome ? hung.includes(url) : type !== 'data' && performance.now() - sentAt > idleTimeoutMs;
      const key = `${method} ${url}`;
      if (isSilent && hasHung) troubled.set(key, { ...request, error: 'no answer', isUnanswered: true });
      else if ((error ?? errorInBody) !== undefined || (status ?? 0) >= 400 || (isHtml && type !== 'frame'))
        troubled.set(key, request);
      else if (!isSilent) troubled.delete(key);
    }
    return {
      requests: [...troubled.values()].slice(0, MAX_REPORTED),
      withheld: withheld.slice(0, MAX_REPORTED),
      waitedMs: Math.round(coveredMs(this.#waits)),
    };
  }

  /** Uses the network stack's timing, which a busy renderer does not inflate. */
  #noteWait(
    entry: Entry | undefined,
    timing?: { requestTime: number; sendEnd: number; receiveHeadersEnd: number },
  ): void {
    if (!timing || !entry?.own || entry.isPrefetch || entry.type === 'image' || !this.countsWaits) return;
    const startMs = timing.requestTime * 1000;
    this.#waits.push([startMs + timing.sendEnd, startMs + timing.receiveHeadersEnd]);
  }
}

/** Waits that overlap count once. */
function coveredMs(spans: [number, number][]): number {
  let total = 0;
  let reached = 0;
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}
