import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { readJson } from './json-body.ts';
import { sendPage } from './pages.ts';

const SESSION_MS = 7 * 86_400_000;
const CHALLENGE = { 'www-authenticate': 'Bearer', 'cache-control': 'no-store' };

/**
 * Lets a request on to the routes behind it only with the token. A browser trades the token for a cookie, in the body
 * of one request, so it is in no URL. The cookie is a time signed with the token: a new token ends every session.
 */
export function tokenGate(token: string): Hono {
  // Cookies know no ports, so two servers on one host must not give theirs the same name.
  const cookie = `render_crawl_${createHmac('sha256', token).update('name').digest('hex').slice(0, 8)}`;
  const sessionUntil = (endMs: number): string =>
    `${endMs}.${createHmac('sha256', token).update(`session until ${endMs}`).digest('base64url')}`;

  function isAdmitted(context: Context): boolean {
    const [, bearer] = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '') ?? [];
    if (bearer !== undefined && isSame(bearer, token)) return true;
    const session = getCookie(context, cookie) ?? '';
    const endMs = Number.parseInt(session, 10);
    return endMs > Date.now() && isSame(session, sessionUntil(endMs));
  }

  return new Hono()
    .post('/sign-in', async (context) => {
      const given: unknown = Reflect.get(Object(await readJson(context)) as object, 'token');
      if (typeof given !== 'string' || !isSame(given.trim(), token)) {
        return context.json({ error: 'That is not the token of this server.' }, 401, CHALLENGE);
      }
      setCookie(context, cookie, sessionUntil(Date.now() + SESSION_MS), {
        httpOnly: true,
        sameSite: 'Lax',
        maxAge: SESSION_MS / 1000,
        // Behind a proxy that terminates TLS, only the browser knows whether the connection is secure.
        secure: context.req.header('origin')?.startsWith('https:'),
      });
      return context.body(null, 204);
    })
    .post('/sign-out', (context) => {
      deleteCookie(context, cookie);
      return context.body(null, 204);
    })
    .use(async (context, next) => {
      if (isAdmitted(context)) return next();
      for (const [name, value] of Object.entries(CHALLENGE)) context.header(name, value);
      const isBrowser = context.req.method === 'GET' && context.req.header('accept')?.includes('text/html');
      if (isBrowser) return sendPage(context, 'sign-in.html', 401);
      const error = 'This server needs its token. Send "Authorization: Bearer TOKEN", or reload the page to sign in.';
      return context.json({ error }, 401);
    });
}

/** In constant time. The hashes give both one length. */
function isSame(given: string, expected: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(expected));
}
