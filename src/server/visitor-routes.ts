import { type Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { isLoopback } from '../net/loopback.ts';
import { isPrivateHost } from '../net/private-host.ts';
import { type Indexes, search, siteAt } from '../search/search.ts';
import { noStore } from './no-store.ts';
import { sendPage } from './pages.ts';
import { searchQueryOf } from './search-routes.ts';

export interface VisitorPolicy {
  /** Lets visitors search pages that not everyone could have read. */
  publishPrivate: boolean;
  hasToken: boolean;
  /** Other machines cannot reach the server. */
  loopbackOnly: boolean;
}

/**
 * All that the pages of a crawled site may have of this server, without its token: the search box, and their own
 * site's hits. Any other request is passed on.
 */
export function visitorRoutes(indexes: Indexes, policy: VisitorPolicy): Hono {
  return new Hono()
    .get('/search-box.js', etag(), (context) => sendPage(context, 'box-from-server.js'))
    .get('/api/search', noStore, async (context, next) => {
      const origin = visitorOrigin(context);
      const site = origin && (await siteAt(indexes, origin).catch(() => undefined));
      if (!origin || !site) return next();

      context.header('access-control-allow-origin', origin);
      if (!(await isOpenToAll(new URL(origin).hostname, policy))) {
        return context.json(
          {
            error:
              'This site is on a private network. Start the server with --publish-private to let anyone search it.',
          },
          403,
        );
      }
      const query = searchQueryOf(context);
      // An error's message names the server's files and its Meilisearch, which are nothing to a visitor.
      const result = await search({ ...indexes, ...query, site, publicOnly: !policy.publishPrivate }).catch(
        () => undefined,
      );
      if (!result) return context.json({ error: 'Search is not available.' }, 503);
      const { hits, total, corrections } = result;
      return context.json({ source: site, hits, total, corrections, page: query.page, limit: query.limit });
    });
}

function visitorOrigin({ req }: Context): string | undefined {
  const named = req.header('origin') ?? req.query('origin');
  return named !== undefined && URL.parse(named)?.origin === named ? named : undefined;
}

/** Any program can claim an origin. So a server that has a token gives away no more than the site itself would. */
async function isOpenToAll(
  hostname: string,
  { publishPrivate, hasToken, loopbackOnly }: VisitorPolicy,
): Promise<boolean> {
  return publishPrivate || !hasToken || (loopbackOnly && isLoopback(hostname)) || !(await isPrivateHost(hostname));
}
