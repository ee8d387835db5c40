import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { MapUpdate } from '../model/crawl-map.ts';
import { publishedRules } from '../store/published-graph.ts';
import { lookUpAddress } from './map-address.ts';
import { type AvailableCrawl, crawlsIn } from './map-sources.ts';
import { MapView } from './map-view.ts';
import { noStore } from './no-store.ts';

/** Enough for a few tabs that show different crawls. */
const KEPT_VIEWS = 4;

/** What the crawl map asks for. */
export function mapRoutes(dataDir: string): Hono {
  /** An LRU cache, most recent last. */
  let views: { id: string; stamp: string; view: MapView }[] = [];

  function viewOf({ source: { id }, stamp, read }: AvailableCrawl): MapView {
    const view = views.find((kept) => kept.id === id && kept.stamp === stamp)?.view ?? new MapView(read());
    views = [...views.filter((kept) => kept.id !== id), { id, stamp, view }].slice(-KEPT_VIEWS);
    return view;
  }

  const viewAsked = ({ req }: Context): MapView | undefined =>
    views.find(({ view }) => view.edition === req.query('edition'))?.view;

  return new Hono()
    .use(noStore)
    .get('/pages', (context) => {
      const since = wholeNumber(context, 'since', '0');
      const crawls = crawlsIn(dataDir);
      // A run leaves the list when it ends, and its client then gets the first crawl: what the run has published.
      const crawl = crawls.find(({ source }) => source.id === context.req.query('source')) ?? crawls[0];
      const update = crawl && viewOf(crawl).update(context.req.query('edition'), since);
      return context.json<MapUpdate>({
        sources: crawls.map(({ source }) => source),
        source: crawl?.source,
        ...(update ?? { edition: '', revision: 0, pages: [] }),
      });
    })
    .get('/links', (context) => {
      const id = wholeNumber(context, 'id');
      const links = viewAsked(context)?.linksOf(id);
      if (!links) throw new HTTPException(404, { message: 'This edition of the map is over, or has no such page.' });
      return context.json(links);
    })
    .get('/address', (context) => {
      const view = viewAsked(context);
      if (!view) throw new HTTPException(404, { message: 'This edition of the map is over.' });
      return context.json(lookUpAddress(context.req.query('text') ?? '', view.crawl, () => publishedRules(dataDir)));
    });
}

function wholeNumber(context: Context, name: string, fallback = ''): number {
  const value = context.req.query(name) ?? fallback;
  if (!/^\d{1,15}$/.test(value)) throw new HTTPException(400, { message: `${name} must be a whole number.` });
  return Number(value);
}
