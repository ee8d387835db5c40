import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination } from '../model/job.ts';
import { mapRoutes } from './map-routes.ts';
import { ownHostOnly } from './own-host.ts';
import { pageRoutes } from './pages.ts';
import { searchRoutes } from './search-routes.ts';

export interface AppOptions {
  dataDir: string;
  meili?: MeiliDestination;
  /** Whether a request must name this machine as its `Host`. */
  loopbackOnly: boolean;
  /** Hears of faults in this program, whose details no client gets. */
  onBug: (error: Error) => void;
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

/** Every failure is answered as `{ error }`, a sentence for a person. */
export function createApp({ dataDir, meili, loopbackOnly, onBug }: AppOptions): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false, xFrameOptions: 'DENY' }));
  if (loopbackOnly) app.use(ownHostOnly);

  app.route('/api/search', searchRoutes({ dataDir, meili }));
  app.route('/api/map', mapRoutes(dataDir));
  app.route('/', pageRoutes());

  app.notFound((context) => context.json({ error: 'There is nothing at this address.' }, 404));
  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof RenderCrawlError) {
      return context.json({ error: error.message }, error.code === 'usage' ? 400 : 503);
    }
    onBug(error);
    return context.json({ error: 'render-crawl has a bug; the output of the server tells more.' }, 500);
  });
  return app;
}
