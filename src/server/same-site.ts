import type { Context, MiddlewareHandler } from 'hono';

/** Stops CSRF: another site's page can make a browser send requests here, with its visitor's cookie and address. */
export const ownPagesOnly: MiddlewareHandler = async (context, next) => {
  if (isOwn(context) || isFollowedLink(context)) return next();
  return context.json({ error: "This server does not answer requests from another site's page." }, 403);
};

/** A program sends neither header. Over plain HTTP to another machine, a browser sends only `Origin`. */
function isOwn({ req }: Context): boolean {
  const [site, origin] = [req.header('sec-fetch-site'), req.header('origin')];
  if (site !== undefined) return site === 'same-origin' || site === 'none';
  return origin === undefined || URL.parse(origin)?.host === new URL(req.url).host;
}

/** The linking page learns nothing, and a GET changes nothing. */
function isFollowedLink({ req }: Context): boolean {
  return (
    req.method === 'GET' && req.header('sec-fetch-mode') === 'navigate' && req.header('sec-fetch-dest') === 'document'
  );
}
