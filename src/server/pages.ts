import { readFile } from 'node:fs/promises';
import { type Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { getMimeType } from 'hono/utils/mime';

/** The same place from src/ and from dist/. */
const BUILT = new URL('../../dist/web/', import.meta.url);

/** The pages that a person sees, and what the build has bundled for them. */
export function pageRoutes(): Hono {
  return new Hono()
    .get('/', (context) => send(context, 'search.html'))
    .get('/map', (context) => send(context, 'map.html'))
    .get('/assets/:file{[a-z-]+\\.(?:js|css)}', etag(), (context) => send(context, context.req.param('file')));
}

async function send(context: Context, file: string): Promise<Response> {
  const text = await readFile(new URL(file, BUILT), 'utf8').catch(() => undefined);
  if (text === undefined) return context.notFound();
  return context.body(text, 200, { 'content-type': getMimeType(file) ?? 'text/plain', 'cache-control': 'no-cache' });
}
