import type { Cookie } from '../model/session.ts';
import type { CookieJar as Jar, Cookie as Stored } from '../vendor/tough-cookie.ts';

const SAME_SITE: Record<string, Cookie['sameSite'] | undefined> = { strict: 'Strict', none: 'None' };

/** A session's cookies for plain requests. Most sites set none, and then the library is never loaded. */
export class CookieJar {
  #jar: Jar | undefined;

  static async of(cookies: Cookie[] = []): Promise<CookieJar> {
    const jar = new CookieJar();
    for (const cookie of cookies) {
      await jar.store(`https://${cookie.domain.replace(/^\./, '')}/`, [toSetCookie(cookie)]);
    }
    return jar;
  }

  headersFor(url: string): Record<string, string> {
    const cookie = this.#jar?.getCookieStringSync(url);
    return cookie ? { cookie } : {};
  }

  /** Resolves to the cookies that a browser would have accepted. */
  async store(url: string, setCookies: string[]): Promise<Cookie[]> {
    if (setCookies.length === 0) return [];
    const library = await import('../vendor/tough-cookie.ts');
    const jar = (this.#jar ??= new library.CookieJar(undefined, { looseMode: true, rejectPublicSuffixes: false }));
    return setCookies.flatMap((header) => jar.setCookieSync(header, url, { ignoreError: true }) ?? []).map(toCookie);
  }
}

function toCookie(stored: Stored): Cookie {
  const { key, value, domain, hostOnly, path, httpOnly, secure, sameSite } = stored;
  const expiresAt = stored.expiryTime() ?? Number.POSITIVE_INFINITY;
  return {
    name: key,
    value: Buffer.from(value, 'latin1').toString(),
    domain: `${hostOnly ? '' : '.'}${domain ?? ''}`,
    path: path ?? '/',
    expires: expiresAt === Number.POSITIVE_INFINITY ? -1 : Math.max(1, Math.floor(expiresAt / 1000)),
    httpOnly,
    secure,
    sameSite: SAME_SITE[sameSite ?? ''] ?? 'Lax',
  };
}

function toSetCookie({ name, value, domain, path, expires, secure }: Cookie): string {
  // A browser sends UTF-8, and Node takes a header's bytes as Latin-1.
  const parts = [Buffer.from(`${name}=${value}`).toString('latin1'), `Path=${path}`];
  if (domain.startsWith('.')) parts.push(`Domain=${domain}`);
  if (expires >= 0) parts.push(`Expires=${new Date(expires * 1000).toUTCString()}`);
  if (secure) parts.push('Secure');
  return parts.join('; ');
}
