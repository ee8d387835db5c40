import type { CDPSession } from 'playwright';
import { couldWrite, refusalOf } from '../../auth/guard/write.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { type PausedRequest, whyRefused } from './guard.ts';
import { type Blocklist, createBlocklist } from './telemetry.ts';

/** Decides on the navigations of a tab's main frame. `false` cancels one, and the tab keeps the page it has. */
export interface NavigationPolicy {
  mayRequest(url: string): boolean;
  mayShow(status: number, headers: Record<string, string>): boolean;
  /** Third-party scripts and styles that are known to hang. */
  isHung(url: string): boolean;
}

const NEVER_SENT = ['Media', 'Font', 'Ping', 'CSPViolationReport'] as const;

/** The response to every image request, so that a page that waits for one goes on. */
const PIXEL = {
  responseCode: 200,
  body: 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==',
  responseHeaders: [
    { name: 'content-type', value: 'image/gif' },
    { name: 'cache-control', value: 'max-age=3600' },
    { name: 'access-control-allow-origin', value: '*' },
  ],
};
const EMPTY_PAGE = { responseCode: 200, body: '', responseHeaders: [{ name: 'content-type', value: 'text/html' }] };

/**
 * Pauses the requests of a tab that need a decision, and only those: the rest never leave the browser's fast path.
 * It uses CDP's `Fetch` domain, because Playwright's routes do not see redirect hops and turn the HTTP cache off.
 */
export class Interceptor {
  policy: NavigationPolicy | undefined;
  #refusesWrites = false;
  #refusedWrites = 0;
  #hung: string[] = [];
  readonly #cdp: CDPSession;
  readonly #settings: VisitSettings;
  readonly #origin: string;
  readonly #mainFrameId: string;
  readonly #blocklist: Blocklist;

  constructor(cdp: CDPSession, settings: VisitSettings, origin: string, mainFrameId: string) {
    this.#cdp = cdp;
    this.#settings = settings;
    this.#origin = origin;
    this.#mainFrameId = mainFrameId;
    this.#blocklist = createBlocklist(settings, origin);
    // `#decide` fails only if the request or the tab is gone already.
    cdp.on('Fetch.requestPaused', (paused) => void this.#decide(paused).catch(() => {}));
  }

  async enable(): Promise<void> {
    const byUrl = [
      ...this.#blocklist.patterns,
      ...this.#hung.map((url) => `${url}*`),
      ...(this.#refusesWrites ? ['*'] : []),
    ];
    await this.#cdp.send('Fetch.enable', {
      patterns: [
        // Chromium files a `<link rel=prefetch>` under `Fetch`.
        ...(['Document', 'Image', 'Fetch', 'Other', ...NEVER_SENT] as const).map((resourceType) => ({ resourceType })),
        { resourceType: 'Document', requestStage: 'Response' },
        ...byUrl.map((urlPattern) => ({ urlPattern })),
      ],
    });
  }

  async refuseWrites(refuses: boolean): Promise<void> {
    if (refuses === this.#refusesWrites) return;
    this.#refusesWrites = refuses;
    await this.enable();
  }

  /** How many writes were refused since this was last asked. */
  takeRefusedWrites(): number {
    const count = this.#refusedWrites;
    this.#refusedWrites = 0;
    return count;
  }

  async interceptHung(hung: string[]): Promise<void> {
    if (hung.every((url) => this.#hung.includes(url))) return;
    this.#hung = hung;
    await this.enable();
  }

  async #decide(paused: PausedRequest): Promise<unknown> {
    const { requestId, request, resourceType, responseStatusCode } = paused;
    const isPage = resourceType === 'Document' && paused.frameId === this.#mainFrameId;
    const cancel = (): Promise<unknown> => this.#cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });

    if (responseStatusCode !== undefined || paused.responseErrorReason !== undefined) {
      const isShown = !isPage || !responseStatusCode || this.policy?.mayShow(responseStatusCode, headersOf(paused));
      return isShown ? this.#cdp.send('Fetch.continueRequest', { requestId }) : cancel();
    }
    // The write guard answers this navigation with a 204. It is not a redirect hop, so it must not end the visit.
    if (isPage && whyRefused(paused, this.#settings)) return this.#send(paused);
    if (isPage)
      return this.policy?.mayRequest(request.url + (request.urlFragment ?? '')) ? this.#send(paused) : cancel();
    if (resourceType === 'Image' && !this.#settings.inspect)
      return this.#cdp.send('Fetch.fulfillRequest', { requestId, ...PIXEL });
    if (resourceType === 'Document' && (!this.#isOwn(request.url) || this.#framesAction(paused))) {
      return this.#cdp.send('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE });
    }
    if (this.#isWithheld(paused))
      return this.#cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    return this.#send(paused);
  }

  #isWithheld({ request, resourceType }: PausedRequest): boolean {
    const isUnneeded =
      NEVER_SENT.some((type) => type === resourceType) && !(resourceType === 'Font' && this.#settings.inspect);
    if (isUnneeded || this.#blocklist.blocks(request.url)) return true;
    // A prefetch would ask for pages that have not passed the gates.
    if (Object.entries(request.headers).some(([name, value]) => /purpose$/i.test(name) && value.includes('prefetch')))
      return true;
    const isWrite = this.#refusesWrites && couldWrite(request, this.#settings);
    if (isWrite) this.#refusedWrites += 1;
    return isWrite || this.policy?.isHung(request.url) === true;
  }

  /** Whether a frame's URL is an action. The write guard takes a frame for a page that has passed the URL gates. */
  #framesAction({ request }: PausedRequest): boolean {
    return request.method === 'GET' && refusalOf(request, this.#settings) !== undefined;
  }

  #isOwn(url: string): boolean {
    const { origin } = new URL(url);
    return origin === this.#origin || this.#settings.trustOrigins.includes(origin);
  }

  #send({ requestId }: PausedRequest): Promise<unknown> {
    return this.#cdp.send('Fetch.continueRequest', { requestId });
  }
}

function headersOf({ responseHeaders = [] }: PausedRequest): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const header of responseHeaders) {
    const name = header.name.toLowerCase();
    headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}\n${header.value}` : header.value;
  }
  return headers;
}
