import { REFUSED_HEADER } from '../../model/stand-in.ts';
import { HORIZON_MS } from '../clock.ts';
import { Feed } from '../feed.ts';
import { interceptAccess, interceptCall } from '../intercept.ts';
import { listen, realNow, uncurry } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const STREAM_PAUSE_MS = 3000;
const MAX_RETRIES = 4;
const STREAM_TYPE = /event-stream|nd-?json|jsonl|json-seq|stream\+json/;
/** Time stamps and random numbers, which make every round of a poll look new. */
const VOLATILE = /\b1\d{9}(\d{3})?\b|\b0\.\d{6,}/g;

const clone = uncurry<Response, [], Response>(Response.prototype, 'clone');
const bodyOf = uncurry<Response, [], ReadableStream<Uint8Array> | null>(Response.prototype, 'body');

interface Call {
  key: string;
  idleTimeoutMs: () => number;
  background: boolean;
  /** Takes the answer's status, or 0 if none came. */
  end(status: number): void;
}

/** Tracks `fetch` and `XMLHttpRequest`, each until its body has been read. */
export function watchRequests(tracker: Tracker): void {
  const { work, clock, repeats } = tracker;
  let retries = 0;

  function start(method: string, address: string, body: unknown): Call {
    const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : new URL('about:invalid');
    const path = `${method.toUpperCase()} ${url.host ? `${url.origin}${url.pathname}` : url.protocol}`;
    const payload = typeof body === 'string' && body !== '' ? ` #${digest(body.replace(VOLATILE, '0'))}` : '';
    const key = `${path}${url.search.replace(VOLATILE, '0')}${payload}`;
    const idleTimeoutMs = (): number => tracker.idleTimeoutMs(url.origin);

    const verdict = repeats.judge(key, path, idleTimeoutMs());
    const name = verdict === 'first' ? key : `${key} (again)`;
    if (verdict === 'useless') work.learned.add(name);
    const minHoldMs = (): number => (verdict === 'first' ? tracker.minHoldMs(url.origin, key) : 0);
    const background = verdict === 'poll' || (work.isKnown(name) && minHoldMs() === 0);
    if (background) clock.recordPoll();

    const since = realNow();
    const end = work.begin({
      kind: 'request',
      key: name,
      owner: window,
      background,
      givesUpAt: () => since + idleTimeoutMs(),
      holdsUntil: () => Math.min(since + minHoldMs(), tracker.lastHoldAt),
    });
    return {
      key,
      idleTimeoutMs,
      background,
      end(status) {
        const failed = status === 0 || status === 429 || status >= 500;
        if (failed && url.origin === location.origin && retries++ < MAX_RETRIES) clock.extend(HORIZON_MS);
        if (!failed && verdict === 'first') tracker.answered.set(key, tracker.text.counts.additions);
        repeats.ended(key, path, !failed);
        end();
      },
    };
  }

  watchFetch(tracker, start);

  const opened = new WeakMap<XMLHttpRequest, [method: string, url: string]>();
  interceptCall(XMLHttpRequest.prototype, 'open', (proceed, request: XMLHttpRequest, [method, url]: unknown[]) => {
    opened.set(request, [String(method), String(url)]);
    return proceed();
  });
  interceptCall(XMLHttpRequest.prototype, 'send', (proceed, request: XMLHttpRequest, [body]: unknown[]) => {
    const [method, url] = opened.get(request) ?? [];
    proceed();
    // A synchronous request is over already.
    if (method === undefined || url === undefined || request.readyState === request.DONE) return;
    const call = start(method, url, body);
    listen(request, 'load', () => {
      tracker.hasReadStandIn ||= request.getAllResponseHeaders().includes(REFUSED_HEADER);
    });
    listen(request, 'loadend', () => call.end(request.status), { once: true });
  });
}

function watchFetch(tracker: Tracker, start: (method: string, url: string, body: unknown) => Call): void {
  const calls = new WeakMap<Response, Call>();

  type FetchArgs = [input: Request | URL | string, init?: RequestInit];
  interceptCall(window, 'fetch', async (proceed: () => Promise<Response>, _self, [input, init]: FetchArgs) => {
    const request =
      typeof input === 'object' && input !== null && 'url' in input ? input : { url: String(input), method: 'GET' };
    const call = start(init?.method ?? request.method, request.url, init?.body);
    let status = 0;
    try {
      const response = await proceed();
      status = response.status || 200; // An opaque answer shows none.
      calls.set(response, call);
      return response;
    } finally {
      call.end(status);
    }
  });

  interceptCall(Response.prototype, 'clone', (proceed: () => Response, response: Response) => {
    const copy = proceed();
    const call = calls.get(response);
    if (call) calls.set(copy, call);
    return copy;
  });

  for (const name of ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData']) {
    interceptCall(Response.prototype, name, async (proceed: () => Promise<unknown>, response: Response) => {
      const call = calls.get(response);
      if (call) tracker.hasReadStandIn ||= response.headers.has(REFUSED_HEADER);
      if (call?.background) return proceed();
      const end = call
        ? tracker.begin('request', `${call.key} (body)`, call.idleTimeoutMs, window)
        : tracker.beginUnnamed('computation', () => STREAM_PAUSE_MS, window);
      try {
        return await proceed();
      } finally {
        end();
      }
    });
  }

  // A page can pipe, tee or iterate a stream in many ways. Reading a copy shows its progress whichever it takes.
  const followed = new WeakSet<Response>();
  interceptAccess(Response.prototype, 'body', 'get', (response) => {
    const call = calls.get(response);
    if (call) tracker.hasReadStandIn ||= response.headers.has(REFUSED_HEADER);
    if (!call || call.background || followed.has(response) || response.bodyUsed) return;
    followed.add(response);
    const isEndless = STREAM_TYPE.test(response.headers.get('content-type') ?? '');
    const pauseMs = isEndless ? () => STREAM_PAUSE_MS : call.idleTimeoutMs;
    const feed = new Feed(tracker, {
      kind: 'stream',
      key: `${call.key} (stream)`,
      answerMs: call.idleTimeoutMs,
      pauseMs,
    });
    void follow(response, feed);
  });
}

async function follow(response: Response, feed: Feed): Promise<void> {
  try {
    const reader = bodyOf(clone(response))?.getReader();
    while (reader && !(await reader.read()).done) feed.received();
  } catch {
    // The page meets the same error on its own copy.
  } finally {
    feed.close();
  }
}

/** Tells request bodies apart without holding them: a key may be printed, and a body may be secret. */
function digest(text: string): string {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return (hash >>> 0).toString(36);
}
