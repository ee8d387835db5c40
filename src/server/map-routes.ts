import { Hono } from 'hono';
import { hasPublishedStore, openPublishedStore } from '../store/published-store.ts';

/** What the crawl map asks for. */
export function mapRoutes(dataDir: string): Hono {
  return new Hono().get('/sites', (context) => context.json({ sites: sitesIn(dataDir) }));
}

function sitesIn(dataDir: string): string[] {
  if (!hasPublishedStore(dataDir)) return [];
  const store = openPublishedStore(dataDir);
  try {
    const rows = store.db.prepare('SELECT DISTINCT site FROM pages ORDER BY site').all();
    return rows.map((row: { site: string }) => row.site);
  } finally {
    store.close();
  }
}
