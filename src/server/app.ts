import type { MiddlewareHandler } from 'hono';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { routePath } from 'hono/route';
import { secureHeaders } from 'hono/secure-headers';
import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination } from '../model/job.ts';
import type { ServerFacts } from '../model/server.ts';
import { isLoopback } from '../net/loopback.ts';
import type { Log } from '../service/log.ts';
import type { Service } from '../service/service.ts';
import { ServiceError } from '../service/service-error.ts';
import { asStoreError } from '../store/store-error.ts';
import { mapRoutes } from './map-routes.ts';
import { formatMetrics, METRICS_TYPE } from './metrics.ts';
import { noStore } from './no-store.ts';
import { assetRoutes, pageRoutes } from './pages.ts';
import { ownPagesOnly } from './same-site.ts';
import { searchRoutes } from './search-routes.ts';
import { tokenGate } from './token-gate.ts';
import { v1Routes } from './v1/routes.ts';
import { visitorRoutes } from './visitor-routes.ts';

export interface AppOptions {
  dataDir: string;
  meili?: MeiliDestination;
  service: Service;
  token?: string;
  /** Whether a request must name this machine as its `Host`. */
  loopbackOnly: boolean;
  /** Lets a crawled site's visitors search the pages that were read signed in or on a private network. */
  publishPrivate?: boolean;
  /** Logs internal errors, whose details no client gets. */
  log: Log;
}

const POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'"],
  connectSrc: ["'self'"],
  imgSrc: ["'self'", 'data:'],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.+|x-real-ip)$/;

const STATUS_OF = { invalid: 400, missing: 404, conflict: 409, full: 429, unavailable: 503 } as const;

/** Stops DNS rebinding, by which a web page could read pages that were crawled signed in. */
const ownHostOnly: MiddlewareHandler = async (context, next) => {
  if (isLoopback(new URL(context.req.url).hostname)) return next();
  return context.json(
    { error: 'This server answers only as localhost. Start it with --host and a token to serve others.' },
    403,
  );
};

/** A reverse proxy on this machine opens a loopback server to everyone, so that it needs a token after all. */
const directOnly: MiddlewareHandler = async (context, next) => {
  if (!Object.keys(context.req.header()).some((name) => PROXY_HEADER.test(name))) return next();
  return context.json(
    { error: 'This request came through a proxy. Start the server with a token to allow that.' },
    403,
  );
};

/** Undoes what `secureHeaders` says against other sites' use of a file. */
const loadableAnywhere: MiddlewareHandler = async (context, next) => {
  await next();
  context.res.headers.set('cross-origin-resource-policy', 'cross-origin');
  context.res.headers.set('access-control-allow-origin', '*');
};

/** Every failure is answered as `{ error }`, a sentence for a person. */
export function createApp(options: AppOptions): Hono {
  const { dataDir, meili, service, token, loopbackOnly, publishPrivate = false, log } = options;
  const app = new Hono();
  const answers = new Map<number, number>();
  app.use(requestLog(log, answers));
  app.use('/search-box.js', loadableAnywhere);
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false, xFrameOptions: 'DENY' }));
  if (loopbackOnly) app.use(ownHostOnly);
  if (token === undefined) app.use(directOnly);
  app.route('/', visitorRoutes({ dataDir, meili }, { publishPrivate, hasToken: token !== undefined, loopbackOnly }));
  app.use(ownPagesOnly);
  app.get('/healthz', (context) => context.json({ status: 'ok' }));
  app.route('/assets', assetRoutes());

  // All that follows needs the token.
  if (token !== undefined) app.route('/', tokenGate(token));
  app.get('/api/server', noStore, (context) => context.json<ServerFacts>({ hasToken: token !== undefined }));
  app.route('/api/search', searchRoutes({ dataDir, meili }));
  app.route('/api/map', mapRoutes(dataDir));
  app.route('/v1', v1Routes(service));
  app.get('/metrics', (context) =>
    context.body(formatMetrics(service.tryJobService(), answers), 200, { 'content-type': METRICS_TYPE }),
  );
  app.route('/', pageRoutes());

  app.notFound((context) => context.json({ error: 'There is nothing at this address.' }, 404));
  app.onError((thrown, context) => {
    const error = asStoreError(thrown, dataDir);
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof ServiceError)
      return context.json({ error: error.message, field: error.field }, STATUS_OF[error.kind]);
    if (error instanceof RenderCrawlError) {
      return context.json({ error: error.message }, error.code === 'usage' ? 400 : 503);
    }
    log.error({ stack: thrown.stack }, 'render-crawl has a bug; please report it.');
    return context.json({ error: "render-crawl has a bug; the server's log tells more." }, 500);
  });
  return app;
}

/** Logs the route and never the URL, in which a client may have put anything. Counts `answers` by status. */
function requestLog(log: Log, answers: Map<number, number>): MiddlewareHandler {
  return async (context, next) => {
    const startedAt = performance.now();
    await next();
    const [{ method }, { status }] = [context.req, context.res];
    answers.set(status, (answers.get(status) ?? 0) + 1);
    // The web UI polls every few seconds.
    const level = method !== 'GET' || status === 401 || status === 403 ? 'info' : 'debug';
    const duration_ms = Math.round(performance.now() - startedAt);
    log[level]({ method, route: routePath(context, -1), status, duration_ms }, 'Answered.');
  };
}
