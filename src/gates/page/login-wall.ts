import type { Outcome } from '../../model/outcome.ts';

/** Refuses a redirect to a page that asks for a password. Tidying an address, as by a last slash, is no wall. */
export function loginWallGate(from: string, to: string, asksForPassword: boolean): Outcome | undefined {
  if (!asksForPassword || routeOf(from) === routeOf(to)) return undefined;
  return { kind: 'failed', rule: 'login-wall', reason: `redirects to a sign-in page (${to.replace(/\?.*/s, '')})` };
}

function routeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  return pathname.toLowerCase().replace(/(\/index)?(\.html?|\/)$/, '') + hash.replace(/\?.*/s, '');
}
