import type { Outcome } from '../../model/outcome.ts';
import { withoutQuery } from '../../model/url-parts.ts';

const SIGN_IN_PATH = /\/(?:(?:log|sign)[-_]?(?:in|on)|sso|saml2?|oauth2?|authorize)(?:[/.]|$)/i;

/** For a redirect that is not followed, as to a sign-in host: then only the address shows what it leads to. */
export function leadsToSignIn(from: string, to: string): boolean {
  const isSignIn = (url: string): boolean => SIGN_IN_PATH.test(URL.parse(url)?.pathname ?? '');
  return isSignIn(to) && !isSignIn(from);
}

/** Refuses a redirect to a page that asks for a password. Tidying an address, as by a last slash, is no wall. */
export function loginWallGate(from: string, to: string, asksForPassword: boolean): Outcome | undefined {
  if (!asksForPassword || routeOf(from) === routeOf(to)) return undefined;
  return { kind: 'failed', rule: 'login-wall', reason: `redirects to a sign-in page (${withoutQuery(to)})` };
}

function routeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  return pathname.toLowerCase().replace(/(\/index)?(\.html?|\/)$/, '') + withoutQuery(hash);
}
