import { withoutAnchorParameter } from '../extract/anchors.ts';
import { withAlternates } from '../extract/links.ts';
import { textFacts } from '../finalize/text-facts.ts';
import { createUrlGate } from '../gates/admit.ts';
import { isOwnForm } from '../gates/scope.ts';
import type { CacheEntry } from '../model/cache-entry.ts';
import { languageTag } from '../model/language.ts';
import type { Outcome } from '../model/outcome.ts';
import { type Extraction, type Link, type PageContent, STUB_CHARS } from '../model/page-content.ts';
import type { Redirect, TextFacts } from '../model/page-record.ts';
import { withoutQuery } from '../model/url-parts.ts';
import type { UrlRules } from '../model/url-rules.ts';
import type { Hop, LoadedPage, Visit } from '../model/visit.ts';
import { alternatesInHeader, canonicalInHeader } from '../url/link-header.ts';
import { parseHttpUrl, requestUrl, urlKey } from '../url/normalize.ts';
import { ownLanguage } from '../url/url-language.ts';
import { faultsOf } from '../visit/faults.ts';
import { blankGate } from './rules/blank.ts';
import { readDirectives } from './rules/directives.ts';
import { errorScreenGate } from './rules/error-screen.ts';
import { leadsToSignIn, loginWallGate } from './rules/login-wall.ts';
import { judgeStatus } from './rules/status.ts';

/** What a visit says about one URL. */
export interface Classification {
  url: string;
  outcome: Outcome;
  /** The links to follow. */
  links: Link[];
  redirect?: Redirect;
  reading?: PageContent;
  text?: TextFacts;
  /** The entry of the page cache that stands for the visit. */
  restoredFrom?: CacheEntry;
}

/** A classification of the URL that was asked for and, if that was redirected, one of where it ended. */
export type Classifications = [asked: Classification, arrived?: Classification];

export interface ClassifyOptions {
  rules: UrlRules;
  ignoreRobots: boolean;
}

/** Passes a visit through the page rules. Pure. `extraction` is that of its snapshot, if it has one. */
export function classify(visit: Visit, extraction: Extraction | undefined, options: ClassifyOptions): Classifications {
  const { url } = visit;
  const lastHop = visit.hops.at(-1)?.url ?? url;
  const permanent = isPermanent(visit.hops);

  if (visit.kind === 'failed')
    return [{ url, outcome: { kind: 'failed', rule: visit.rule, reason: visit.reason }, links: [] }];
  if (visit.kind === 'refused-hop') {
    const isShutOut = options.rules.signedIn && leadsToSignIn(url, lastHop) && !isOwnForm(url, lastHop);
    const outcome = loginWallGate(url, lastHop, isShutOut);
    return [outcome ? { url, outcome, links: [] } : redirect(url, lastHop, permanent, visit.refusal.reason)];
  }

  const address = parseHttpUrl(visit.kind === 'loaded' ? visit.address : lastHop);
  if (!address)
    return [{ url, outcome: { kind: 'failed', rule: 'blank', reason: 'left for an empty page' }, links: [] }];
  const isRedirected = urlKey(address) !== urlKey(url);
  const end = isRedirected ? requestUrl(address) : url;
  const arrived: Classification =
    visit.kind === 'loaded' && extraction
      ? classifyPage(end, visit, extraction, options)
      : { url: end, outcome: judgeStatus(visit.status, visit.headers), links: [] };
  if (!isRedirected) return [arrived];

  const wall = loginWallGate(url, end, extraction?.reading.asksForPassword === true);
  if (wall || arrived.outcome.kind === 'failed')
    return [{ url, outcome: wall ?? arrived.outcome, links: arrived.links }];
  // The history API takes a page elsewhere without a request, and so without the gates.
  const refusal = createUrlGate(options.rules)(end);
  if (refusal) return [redirect(url, end, permanent, refusal.reason)];
  const asked = redirect(url, end, permanent);
  const faults = arrived.text?.faults;
  if (asked.redirect && faults) asked.redirect.faults = faults;
  if (asked.outcome.kind === 'skipped' && visit.kind === 'loaded' && visit.resources.some(({ refused }) => refused))
    asked.outcome.reason += ', after one of its requests was refused';
  return [asked, arrived];
}

export function isPermanent(hops: Hop[]): boolean {
  return hops.length > 0 && hops.every(({ status }) => status === 301 || status === 308);
}

function classifyPage(
  url: string,
  page: LoadedPage,
  extraction: Extraction,
  { ignoreRobots }: ClassifyOptions,
): Classification {
  const { reading, links: linked } = withHeaders(extraction, page);
  const refresh = refreshTarget(reading, page.headers.refresh, url);
  if (refresh && urlKey(refresh) !== urlKey(url)) return redirect(url, refresh.href, false);
  const headingIds = new Set(reading.blocks.flatMap(({ anchor }) => anchor?.replace(/.*=/s, '') ?? []));
  const unscrolled = url.includes('#') ? withoutAnchorParameter(url, headingIds) : undefined;
  if (unscrolled !== undefined) return redirect(url, unscrolled, true);

  const { noindex, nofollow } = readDirectives(
    ignoreRobots ? [] : reading.robots,
    ignoreRobots ? '' : page.headers['x-robots-tag'],
  );
  const routes = page.routes.flatMap((route) => parseHttpUrl(route) ?? []).map((route) => requestUrl(route));
  const all = [...linked, ...routes.map((route) => ({ url: route, nofollow: false, isAction: false }))];
  const links = nofollow ? [] : all.filter((link) => ignoreRobots || !link.nofollow);

  const crash = errorScreenGate(reading);
  if (crash) return { url, outcome: crash, links };
  const blank = blankGate(reading, page);
  // A broken app's shell may say noindex until the app takes that back.
  if (blank && (blank.kind === 'failed' || !noindex)) return { url, outcome: blank, links };
  const text = textFacts(reading, faultsOf(page), extraction.reading.lang);
  if (page.unread) text.unread = page.unread;
  const outcome: Outcome = noindex
    ? { kind: 'skipped', rule: 'noindex', reason: 'marked noindex' }
    : { kind: 'indexed' };
  return { url, outcome, links, reading, text };
}

/** The page with the translations and the canonical URL that its headers name, and with its language inferred if it states none. */
export function withHeaders({ reading, links, isLeaf, impliedLang }: Extraction, page: LoadedPage): Extraction {
  const { headers, address } = page;
  const alternates = alternatesInHeader(headers.link, address);
  const lang =
    reading.lang ||
    (impliedLang?.isGuess === false ? impliedLang.tag : undefined) ||
    (ownLanguage(alternates, address) ?? languageTag(headers['content-language']) ?? impliedLang?.tag ?? '');
  const canonical = reading.canonical ?? canonicalInHeader(headers.link, address);
  return {
    reading: { ...reading, lang, ...(canonical && { canonical }) },
    links: isLeaf ? links : withAlternates(links, alternates),
  };
}

function redirect(url: string, target: string, permanent: boolean, refusal?: string): Classification {
  const parsed = parseHttpUrl(target);
  const to = parsed ? requestUrl(parsed) : target;
  // The query of a sign-in host's address holds one-time values.
  const reason =
    refusal === undefined
      ? `redirects to ${to}`
      : `redirects to ${withoutQuery(to)}, which is not followed: ${refusal}`;
  const outcome: Outcome = { kind: 'skipped', rule: 'redirect', reason };
  return parsed ? { url, outcome, links: [], redirect: { to, permanent } } : { url, outcome, links: [] };
}

const REFRESH = /^\s*(\d+)[.\d]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2\s*$/is;

/** Where a refresh tag or header redirects to. A late one on a page with real text is no redirect: it is a time-out. */
function refreshTarget(reading: PageContent, header: string | undefined, pageUrl: string): URL | undefined {
  const [, seconds, , target] = REFRESH.exec(reading.refresh ?? header ?? '') ?? [];
  if (target === undefined) return undefined;
  const isStub = reading.blocks.reduce((length, block) => length + block.text.length, 0) < STUB_CHARS;
  return Number(seconds) <= (isStub ? 10 : 1) ? parseHttpUrl(target, pageUrl) : undefined;
}
