import { EventEmitter } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { onTestFinished } from 'vitest';
import { html, status } from './answers.ts';
import { listen } from './ports.ts';

export * from './answers.ts';
export * from './pages.ts';

/** HTML to send with status 200, or a handler. */
export type Route = string | Handler;

/** Answers by itself, or returns (or resolves to) the route that is to answer. Any other result is ignored. */
export type Handler = (req: IncomingMessage, res: ServerResponse) => unknown;

/** Looked up by the raw request target, then by its path, then as `*`. With no match the answer is 404. */
export type Routes = Record<string, Route>;

export interface SeenRequest {
  method: string;
  /** The path and query, exactly as they were sent. */
  target: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** On the clock of `performance.now()`. */
  atMs: number;
}

export interface Site {
  origin: string;
  url: (path?: string) => string;
  /** Change or replace these to change the site. */
  routes: Routes;
  requests: SeenRequest[];
  /** How often exactly this target was requested. */
  hits: (target: string) => number;
  /** The first request that matches, whether it has come already or is yet to come. */
  requested: (predicate: (request: SeenRequest) => boolean) => Promise<SeenRequest>;
  server: Server;
  stop: () => Promise<void>;
}

/** Serves the routes on loopback until the test ends. */
export async function serve(routes: Routes): Promise<Site> {
  const arrivals = new EventEmitter<{ request: [SeenRequest] }>().setMaxListeners(0);
  const server = createServer((req, res) => {
    const request = describe(req);
    site.requests.push(request);
    arrivals.emit('request', request);
    // A handler that throws is a fault in the test: vitest reports the rejection.
    void answer(site.routes[request.target] ?? site.routes[request.path] ?? site.routes['*'] ?? status(404), req, res);
  });

  // closeAllConnections() would miss the sockets that a test has upgraded.
  const sockets = new Set<{ destroy: () => void }>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  const origin = `http://127.0.0.1:${await listen(server)}`;
  const site: Site = {
    origin,
    url: (path = '/') => origin + path,
    routes,
    requests: [],
    hits: (target) => site.requests.filter((request) => request.target === target).length,
    requested: (predicate) =>
      new Promise((resolve) => {
        const check = (request: SeenRequest): void => {
          if (predicate(request)) resolve(request);
        };
        site.requests.forEach(check);
        arrivals.on('request', check);
      }),
    server,
    stop: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
  onTestFinished(site.stop);
  return site;
}

function describe({ method = 'GET', url: target = '/', headers }: IncomingMessage): SeenRequest {
  return { method, target, path: target.replace(/\?.*/, ''), headers, atMs: performance.now() };
}

async function answer(route: Route, req: IncomingMessage, res: ServerResponse): Promise<void> {
  const next = await (typeof route === 'string' ? html(route) : route)(req, res);
  if (typeof next === 'string' || typeof next === 'function') await answer(next as Route, req, res);
}
