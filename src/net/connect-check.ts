import http from 'node:http';
import type { Route } from './connections.ts';

/** Connects as a request would, TLS included, and hangs up without having sent one. */
export function checkConnect(route: Route, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = http.request(route).on('error', reject);
    const end = (error?: unknown): void => {
      if (error === undefined) resolve();
      else reject(error);
      request.destroy();
    };
    signal.addEventListener('abort', () => end(signal.reason), { once: true });
    request.on('socket', (socket) => {
      if ('encrypted' in socket) socket.once('secureConnect', () => end());
      else if (socket.connecting) socket.once('connect', () => end());
      else end();
    });
  });
}
