import { createUrlGate } from '../gates/admit.ts';
import { LIMITS } from '../model/limits.ts';
import type { Hop, VisitEnd, VisitRequest } from '../model/visit.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';

/** How often one URL may recur in a redirect chain, as it does when a site sets a cookie or signs a user in. */
const MAX_RETURNS = 3;

export const REDIRECT_LOOP: VisitEnd = { kind: 'failed', rule: 'redirect-loop', reason: 'too many redirects' };

/** The redirects of one visit. Each passes the gates before it is requested. */
export class Hops {
  readonly taken: Hop[] = [];
  readonly #request: VisitRequest;
  readonly #trustOrigins: string[];

  constructor(request: VisitRequest, trustOrigins: string[]) {
    this.#request = request;
    this.#trustOrigins = trustOrigins;
  }

  /** Records a hop. If it may not be requested, says how the visit ends. */
  take(hop: Hop): VisitEnd | undefined {
    this.taken.push(hop);
    const url = parseHttpUrl(hop.url);
    if (!url) return { kind: 'refused-hop', refusal: { rule: 'scope', reason: 'not an http(s) URL' } };

    const returns = this.taken.filter((earlier) => earlier.url === hop.url).length;
    if (returns > MAX_RETURNS || this.taken.length >= LIMITS.redirectHops) return REDIRECT_LOOP;
    if (urlKey(url) === urlKey(this.#request.url)) return undefined;
    const refusal = createUrlGate(this.#request.rules)(hop.url);
    const isSignInHost = refusal?.rule === 'scope' && this.#trustOrigins.includes(url.origin);
    return refusal && !isSignInHost ? { kind: 'refused-hop', refusal } : undefined;
  }
}
