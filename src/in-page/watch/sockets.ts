import { Feed } from '../feed.ts';
import { interceptCall, interceptNew } from '../intercept.ts';
import { listen } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const PAUSE_MS = 1500;
const RELOAD_SOCKET = /vite-(hmr|ping)|webpack[-_]hmr|_next\/hmr|sockjs-node|livereload|browser-sync|ng-cli-ws/;

/** Tracks web sockets and event streams until they have said what they have to say. */
export function watchSockets(tracker: Tracker): void {
  const feeds = new WeakMap<object, Feed>();

  function follow(socket: WebSocket | EventSource): void {
    const url = new URL(socket.url);
    const feed = new Feed(tracker, {
      kind: 'socket',
      key: `socket ${url.host}${url.pathname}`,
      answerMs: () => tracker.idleTimeoutMs(url.origin.replace(/^ws/, 'http')) / 2,
      pauseMs: () => PAUSE_MS,
    });
    feeds.set(socket, feed);
    listen(socket, 'message', () => feed.received());
    listen(socket, 'error', () => feed.close());
    listen(socket, 'close', () => feed.close());
  }

  for (const name of ['WebSocket', 'EventSource']) {
    interceptNew<WebSocket | EventSource, [url: string, protocols?: string]>(name, (proceed, [, protocols]) => {
      const socket = proceed();
      if (!RELOAD_SOCKET.test(`${socket.url} ${String(protocols)}`)) follow(socket);
      return socket;
    });
  }

  interceptCall(WebSocket.prototype, 'send', (proceed, socket: WebSocket) => {
    // What a click sends down a socket could write, and the host cannot refuse it.
    if (tracker.pressing !== undefined) {
      tracker.actions += 1;
      return;
    }
    proceed();
    feeds.get(socket)?.expect();
  });

  interceptCall(EventSource.prototype, 'close', (proceed, source: EventSource) => {
    proceed();
    feeds.get(source)?.close();
  });

  // An event stream names its events freely, so we listen for whatever the page does.
  interceptCall(EventTarget.prototype, 'addEventListener', (proceed, source: EventTarget, [type]: [string]) => {
    proceed();
    const feed = feeds.get(source);
    if (feed && !['message', 'open', 'error', 'close'].includes(type)) listen(source, type, () => feed.received());
  });
}
