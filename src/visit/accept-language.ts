import { FALLBACK_LANGUAGE, NO_LANGUAGE } from '../model/language.ts';
import type { Hop, VisitEnd } from '../model/visit.ts';

/**
 * The `Accept-Language` of a first request, from a browser or not. It is not `*`: servers that hand each entry to
 * `Intl` answer that with a 500.
 */
export function acceptLanguage(locale: string | undefined): string {
  return locale ?? NO_LANGUAGE;
}

/** What to send after a 406, to a server that would rather refuse than answer in a language that was not asked for. */
export function orAnyLanguage(locale: string | undefined): string {
  return `${acceptLanguage(locale)},*;q=0.9`;
}

/** The `Accept-Language` to ask with again, if the server could not do with the one that was `sent`. */
export function nextAcceptLanguage(
  sent: string,
  locale: string | undefined,
  { url, hops, end }: { url: string; hops: Hop[]; end: VisitEnd },
): string | undefined {
  const answers = end.kind === 'loaded' ? end.resources.filter(({ own }) => own) : end.kind === 'answered' ? [end] : [];
  const isRefused = answers.some(({ status }) => status === 406);
  if (isRefused && sent === acceptLanguage(locale)) return orAnyLanguage(locale);
  if (locale !== undefined || sent === FALLBACK_LANGUAGE) return undefined;
  const redirects = hops.filter(({ status }) => status !== undefined);
  return (isRefused && end.kind === 'answered') || leadsToNoLanguage(url, redirects) ? FALLBACK_LANGUAGE : undefined;
}

/** Whether a redirect has put our tag, or its first two letters, into the address without checking it. */
export function leadsToNoLanguage(url: string, hops: Hop[]): boolean {
  const hasTag = (address: string): boolean => /[/=.]und?([/.&?#]|$)/.test(address.replace(/^\w+:\/\/[^/]*/, ''));
  return !hasTag(url) && hops.some((hop) => hasTag(hop.url));
}
