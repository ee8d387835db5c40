import { createUrlGate } from '../gates/admit.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { originOf, percentDecoded } from '../model/url-parts.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { parseHttpUrl, requestUrl, urlKey } from '../url/normalize.ts';
import { isInPath, isSessionId, type Token, tokensOf } from '../url/session-ids.ts';
import { wordsOf } from '../url/shape.ts';
import { hrefsOf, rewriteVisit } from './addresses-of-visit.ts';

/** For each origin. A trial is one request, or three if the token has changed. */
const MAX_TRIALS = 8;
/** A cookie that is this long and in a link is an id, where no second visitor can tell. */
const MIN_COOKIE_CHARS = 16;
/** Of the words of two answers that are one page. */
const MIN_SHARED_WORDS = 0.9;
/** A page has one, or two if the site has just replaced it. */
const MAX_OWN_IDS = 3;
/** Most links have none, and are not parsed. */
const MAY_HOLD_TOKEN = /=[^&]{8}|(?<![a-z\d])(?=[a-z\d]{12})(?:[a-z]{0,15}\d|[a-z]{16})/i;
const NAME = /<(?:title|h1)\b[^<>]*>[^<]*/gi;

interface Site {
  /** The length of a session id, for each place in which the site puts one. */
  lengths: Map<string, number>;
  trials: Map<string, Promise<void>>;
}

interface Suspect extends Token {
  /** A link that carries it. */
  url: string;
  isCookie: boolean;
}

/** A signed-in crawl has no second visitor, and its cookies are masked as secrets. */
export function withoutSessionIds(visitor: Visitor, job: Job): Visitor {
  return isSignedIn(job) ? visitor : new SessionIdVisitor(visitor);
}

/** Finds out where a site puts session ids in its URLs, and takes them out of every visit. Only requests keep them. */
class SessionIdVisitor implements Visitor {
  readonly #visitor: Visitor;
  readonly #sites = new Map<string, Site>();
  /** By key, each URL as it was first linked. Some sites turn away a request without its id. */
  readonly #linkedAs = new Map<string, string>();

  constructor(visitor: Visitor) {
    this.#visitor = visitor;
  }

  get capacity(): Visitor['capacity'] {
    return this.#visitor.capacity;
  }

  close(): Promise<void> {
    return this.#visitor.close();
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const linked = this.#linkedAs.size > 0 ? this.#linkedAs.get(urlKey(request.url)) : undefined;
    // robots.txt often bars the URLs with an id, and allows the same without.
    const url = linked !== undefined && !createUrlGate(request.rules)(linked) ? linked : request.url;
    // Ids are taken out of the snapshot, so that has to come before extraction.
    const extract = this.#hasIds ? undefined : request.extract;
    const visit = await this.#visitor.visit({ ...request, url, extract }, signal);

    if (visit.kind === 'loaded') {
      const origin = originOf(visit.address);
      const site = this.#sites.get(origin) ?? { lengths: new Map(), trials: new Map() };
      this.#sites.set(origin, site);
      for (const suspect of site.trials.size < MAX_TRIALS ? suspectsOf(visit, request) : []) {
        if (site.trials.has(suspect.place) || site.trials.size >= MAX_TRIALS) continue;
        const trial = this.#isSessionId(suspect, request, signal).then((isId) => {
          if (isId) site.lengths.set(suspect.place, suspect.value.length);
        });
        site.trials.set(
          suspect.place,
          // Only `signal` or a lost browser fails a visit, and either ends the next one too.
          trial.catch(() => void site.trials.delete(suspect.place)),
        );
      }
      await Promise.all(site.trials.values());
      signal.throwIfAborted();
    }
    if (!this.#hasIds) return visit;
    const wasExtractedWithIds = visit.kind === 'loaded' && visit.extracted !== undefined;
    return wasExtractedWithIds ? this.visit(request, signal) : { ...this.#strip(visit), url: request.url };
  }

  get #hasIds(): boolean {
    return [...this.#sites.values()].some(({ lengths }) => lengths.size > 0);
  }

  /** Whether a second visitor gets another value in that place, and the same page for it. */
  async #isSessionId(suspect: Suspect, request: VisitRequest, signal: AbortSignal): Promise<boolean> {
    const { place, value, isCookie } = suspect;
    const { rules, spacingMs } = request;
    const fetch = async (url: string): Promise<Visit | undefined> =>
      createUrlGate(rules)(url) ? undefined : this.#visitor.visit({ url, path: 'plain', rules, spacingMs }, signal);

    const second = await fetch(tokensOf(request.url).find((token) => token.value === value)?.rest ?? request.url);
    const given = (second ? carriersOf(second) : []).flatMap((url) => tokensOf(url).filter((t) => t.place === place));
    if (given.some((token) => token.value === value)) return false;
    const other = given[0]?.value;
    if (other === undefined) return isCookie && value.length >= MIN_COOKIE_CHARS;
    if (isCookie) return true;

    // A page may also feature another item for each visitor.
    const [one, two] = [await fetch(suspect.url), await fetch(suspect.url.replace(value, () => other))];
    return one && two ? readAlike([one, two], [value, other]) : true;
  }

  #strip(visit: Visit): Visit {
    const values = new Set<string>();
    const url = (linked: string): string => {
      const lengths = linked.startsWith('http') ? this.#sites.get(originOf(linked))?.lengths : undefined;
      const idIn = (text: string): Token | undefined =>
        lengths && tokensOf(text).find((token) => isSessionId(token, lengths));
      let rest = linked;
      for (let id = idIn(rest); id; id = idIn(rest)) {
        values.add(id.value);
        rest = id.rest;
      }
      const key = rest === linked ? undefined : urlKey(rest);
      if (key !== undefined && !this.#linkedAs.has(key)) this.#linkedAs.set(key, requestUrl(linked));
      return rest;
    };
    // The page's own id also stands in forms, in text, and in an address that is the value of a parameter.
    for (const carrier of carriersOf(visit)) url(carrier);
    const own = [...values].slice(0, MAX_OWN_IDS);
    return rewriteVisit(visit, { url, text: (text) => own.reduce((rest, id) => rest.replaceAll(id, ''), text) });
  }
}

/** The tokens that equal a cookie, that ride on most of a page's links, or that a redirect has added to its address. */
function suspectsOf(visit: Visit & { kind: 'loaded' }, request: VisitRequest): Suspect[] {
  const { hrefs, base } = hrefsOf(visit);
  // Relative links take over what the page's address holds.
  const candidates = MAY_HOLD_TOKEN.test(base) ? hrefs : [...hrefs].filter((href) => MAY_HOLD_TOKEN.test(href));
  let ownLinks = 0;
  const found = new Map<string, Token & { url: string; count: number }>();
  for (const url of ownUrls(visit.address, candidates, base)) {
    for (const token of tokensOf(url)) {
      const name = token.place + token.value;
      found.set(name, { ...token, url, ...found.get(name), count: (found.get(name)?.count ?? 0) + 1 });
    }
  }
  const cookies = new Set((visit.session ?? request.session)?.cookies.map(({ value }) => percentDecoded(value)));
  const isSeed = request.rules.seeds.includes(urlKey(request.url));
  return [...found.values()].flatMap((token) => {
    const isAskedFor = request.url.includes(token.value);
    // Without it, the address would be one that nobody has linked to.
    if (isAskedFor && (isSeed || isInPath(token))) return [];
    const isCookie = cookies.has(percentDecoded(token.value));
    if (token.count >= 2) ownLinks ||= ownUrls(visit.address, hrefs, base).length;
    const ridesAlong = token.count >= 2 && 2 * token.count >= ownLinks;
    const isAdded = !isAskedFor && visit.address.includes(token.value) && urlKey(token.rest) === urlKey(request.url);
    return isCookie || ridesAlong || isAdded ? { ...token, isCookie } : [];
  });
}

/** A page's address, and its links to its own origin. */
function carriersOf(visit: Visit): string[] {
  if (visit.kind !== 'loaded') return [];
  const { hrefs, base } = hrefsOf(visit);
  return ownUrls(visit.address, hrefs, base);
}

function ownUrls(address: string, hrefs: Iterable<string>, base: string): string[] {
  const links = [...hrefs].flatMap((href) => parseHttpUrl(href, base)?.href ?? []);
  return [...new Set([address, ...links])].filter((url) => originOf(url) === originOf(address));
}

/** A page may show its session id, but is not named after it. */
function readAlike(visits: [Visit, Visit], ids: string[]): boolean {
  const names = visits.map((visit) => (visit.kind === 'loaded' ? visit.source?.match(NAME)?.join() : undefined));
  if (names[0] !== names[1]) return false;
  const [one = [], two = []] = visits.map((visit) =>
    visit.kind === 'loaded' ? wordsOf(visit.source?.replace(/<[^<>]*>/g, ' ') ?? '') : [],
  );
  const ofIds = ids.flatMap(wordsOf);
  const withoutIds = (words: string[]): Set<string> => new Set(words.filter((word) => !ofIds.includes(word)));
  const [a, b] = [withoutIds(one), withoutIds(two)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared > 0 && shared >= MIN_SHARED_WORDS * Math.max(a.size, b.size);
}
