import { createUrlGate } from '../gates/admit.ts';
import { bareHost } from '../gates/scope.ts';
import type { AddressAnswer } from '../model/crawl-map.ts';
import { afterOrigin, originOf } from '../model/url-parts.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import type { ViewedCrawl } from './map-view.ts';

/** Finds the page at an address as a person pastes it, or else says why the crawl has none. `rules` are by site. */
export function lookUpAddress(
  text: string,
  { graph, lastRuns }: ViewedCrawl,
  rules: () => Map<string, UrlRules>,
): AddressAnswer {
  const origins = graph.origins();
  const typed = text.trim().normalize();
  const named = typed.startsWith('/') ? undefined : parseHttpUrl(typed.includes('://') ? typed : `http://${typed}`);
  const own = named && origins.filter((origin) => bareHost(origin) === bareHost(named));
  if (named && own?.length === 0 && (typed.includes('://') || /\.[a-z]+(?::\d+)?\//.test(typed)))
    return { reason: `${named.host} is not a part of this crawl.` };

  // Without a host of the crawl's, it is a path on any of them.
  const path = named && own?.length ? named.pathname + named.search + named.hash : typed.replace(/^\/*/, '/');
  const keys = (own?.length ? own : origins).flatMap((origin) => parseHttpUrl(origin + path) ?? []).map(urlKey);
  const url = keys.flatMap(spellingsOf).flatMap((key) => graph.urlOf(key) ?? [])[0];
  const [key] = keys;
  if (url !== undefined || key === undefined) return { url };
  if (!lastRuns) return { reason: 'This crawl has not come upon that address.' };

  const refusal = refusalOf(
    key,
    [...rules()].filter(([site]) => lastRuns.some((run) => run.site === site)),
  );
  if (refusal) return { reason: `That address is not crawled: ${refusal}.` };
  const gap = lastRuns.every(({ complete }) => complete)
    ? ''
    : ' The crawl was not complete, so it may lie behind a page that was not read.';
  return { reason: `No page that was read links to that address, and no sitemap lists it.${gap}` };
}

/** With and without a last slash or `index.html`. */
function spellingsOf(key: string): string[] {
  const [, folder = key, rest = ''] = /^(.*?)(?:\/(?:index\.html)?)?([?#].*)?$/s.exec(key) ?? [];
  return [key, ...['', '/', '/index.html', '.html'].map((ending) => folder + ending + rest)];
}

/** Under `--public-url`, the rules know the site by the origin that was crawled. */
function refusalOf(key: string, bySite: [string, UrlRules][]): string | undefined {
  const origin = originOf(key);
  const covers = ({ scopes }: UrlRules): boolean => scopes.some((scope) => originOf(scope) === origin);
  const [, rules] = bySite.find(([site, each]) => site === origin || covers(each)) ?? bySite[0] ?? [];
  if (!rules) return undefined;
  return createUrlGate(rules)(covers(rules) ? key : originOf(rules.scopes.at(-1) ?? key) + afterOrigin(key))?.reason;
}
