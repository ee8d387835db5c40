import http from 'node:http';
import type { Route } from './connections.ts';

/** What Chromium accepts; Node's own 16 KiB is too little for some sites' cookies and security policies. */
const MAX_HEADER_BYTES = 256 * 1024;

/** The server closed a kept connection just as it was used again. */
class StaleConnectionError extends Error {}

/** Resolves when the headers have arrived. `signal` goes on to cover the body. */
export async function send(route: Route, signal: AbortSignal, body?: Uint8Array): Promise<http.IncomingMessage> {
  try {
    return await sendOnce(route, signal, body);
  } catch (error) {
    if (!(error instanceof StaleConnectionError)) throw error;
    // The other idle connections are older still.
    for (const socket of Object.values(route.agent.freeSockets).flat()) socket?.destroy();
    return sendOnce(route, signal, body);
  }
}

function sendOnce(route: Route, signal: AbortSignal, body?: Uint8Array): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = http.request({ ...route, maxHeaderSize: MAX_HEADER_BYTES });
    let response: http.IncomingMessage | undefined;

    // A request that still waits for its tunnel emits nothing when it is destroyed, so this rejects for it.
    const fail = (error: Error): void => {
      reject(error);
      (response ?? request).destroy(error);
    };
    const abort = (): void => fail(signal.reason as Error);
    signal.addEventListener('abort', abort, { once: true });

    // A proxy's refusal must not pass for the site's answer: a 404 would remove the page from the index.
    const refusedByProxy = (status: number): void => fail(new Error(`the proxy answered ${status}`));
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) refusedByProxy(statusCode);
    });
    request.on('response', (message) => {
      response = message;
      if (message.statusCode === 407) refusedByProxy(message.statusCode);
      else resolve(message);
    });
    request.on('error', (error: NodeJS.ErrnoException) => {
      const isStale = request.reusedSocket && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
      reject(isStale ? new StaleConnectionError(error.message, { cause: error }) : error);
    });
    request.on('close', () => {
      signal.removeEventListener('abort', abort);
      if (!response) reject(new Error('the connection closed without an answer'));
    });
    request.end(body);
  });
}
