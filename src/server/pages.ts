import { readFile } from 'node:fs/promises';
import { type Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { getMimeType } from 'hono/utils/mime';

/** Resolves to the same folder from src/ and from dist/. */
const BUILT = new URL('../../dist/web/', import.meta.url);

/** The HTML pages of the web UI. */
export function pageRoutes(): Hono {
  return new Hono()
    .get('/', (context) => sendPage(context, 'search.html'))
    .get('/map', (context) => sendPage(context, 'map.html'))
    .get('/jobs', (context) => sendPage(context, 'jobs.html'));
}

/** The bundled scripts and styles of the web UI, which are the same on every server. */
export function assetRoutes(): Hono {
  return new Hono().get('/:file{[a-z-]+\\.(?:js|css)}', etag(), (context) =>
    sendPage(context, context.req.param('file')),
  );
}

export async function sendPage(context: Context, file: string, status: 200 | 401 = 200): Promise<Response> {
  const text = await readFile(new URL(file, BUILT), 'utf8').catch(() => undefined);
  if (text === undefined) return context.notFound();
  return context.body(text, status, { 'content-type': getMimeType(file) ?? 'text/plain', 'cache-control': 'no-cache' });
}
