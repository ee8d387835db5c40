import type { CookieJar as Jar } from 'tough-cookie';
import type { Cookie } from '../model/session.ts';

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

  async store(url: string, setCookies: string[]): Promise<void> {
    if (setCookies.length === 0) return;
    const library = await import('tough-cookie');
    this.#jar ??= new library.CookieJar(undefined, { looseMode: true, rejectPublicSuffixes: false });
    for (const header of setCookies) this.#jar.setCookieSync(header, url, { ignoreError: true });
  }
}

function toSetCookie({ name, value, domain, path, expires, secure }: Cookie): string {
  // A browser sends UTF-8, and Node takes a header's bytes as Latin-1.
  const parts = [Buffer.from(`${name}=${value}`).toString('latin1'), `Path=${path}`];
  if (domain.startsWith('.')) parts.push(`Domain=${domain}`);
  if (expires >= 0) parts.push(`Expires=${new Date(expires * 1000).toUTCString()}`);
  if (secure) parts.push('Secure');
  return parts.join('; ');
}
