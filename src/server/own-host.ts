import type { MiddlewareHandler } from 'hono';
import { isLoopback } from '../net/loopback.ts';

/** Any web page can point a name of its own at 127.0.0.1, and could then read pages that were crawled signed in. */
export const ownHostOnly: MiddlewareHandler = async (context, next) => {
  if (isLoopback(new URL(context.req.url).hostname)) return next();
  return context.json(
    { error: 'This server answers only as localhost. Start it with --host and a token to serve others.' },
    403,
  );
};
