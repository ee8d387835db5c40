import { FALLBACK_LANGUAGE, languageTag, NO_LANGUAGE, primaryLanguage } from '../model/language.ts';
import { withoutFragment } from '../model/url-parts.ts';
import { interceptCall } from './intercept.ts';
import { apply, construct, defineProperty } from './natives.ts';

/** Shared with visit/browser/language-attempts.ts. */
type Shared = Window & { __renderCrawlLanguage?: { forced?: string; told?: string } };
type Formatter = (new (...args: unknown[]) => object) & ((...args: unknown[]) => object);

const FORMATTERS = 'DateTimeFormat DisplayNames DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat';

/**
 * Unless the browser has been given a language, scripts are told that the visitor reads the language of the page.
 * So none of them sends the visitor to a translation, and dates and numbers suit the text around them.
 */
export function adoptPageLanguage(): void {
  if (navigator.language !== NO_LANGUAGE) return;
  const shared = window as Shared;
  // Noted before the first script runs: an app sets `lang` route by route, and a browser's language does not change.
  let served: string | undefined;
  const observer = new MutationObserver(() => {
    if (!document.documentElement) return;
    served = statedLanguage(document.documentElement);
    observer.disconnect();
  });
  observer.observe(document, { childList: true });

  let adopted: string | undefined;
  function language(): string {
    adopted ??= shared.__renderCrawlLanguage?.forced ?? served ?? languageInHead() ?? languageOfParent();
    // Hardly a browser says just `en`, so apps are not tested with it.
    return adopted === 'en' ? FALLBACK_LANGUAGE : adopted;
  }
  function tell(): string {
    shared.__renderCrawlLanguage = { told: language() };
    return language();
  }

  let languages: readonly string[] | undefined;
  defineProperty(Navigator.prototype, 'language', { get: tell });
  defineProperty(Navigator.prototype, 'languages', {
    get: () => (languages ??= Object.freeze([...new Set([tell(), primaryLanguage(tell())])])),
  });
  formatIn(language);
}

/** Replaces the default locale, in which Chromium would write a date as "2020 M01 31". */
function formatIn(language: () => string): void {
  function withLocale([locales, ...rest]: unknown[]): unknown[] {
    const list: unknown[] = Array.isArray(locales) ? locales : [locales];
    if (list.some((locale) => locale !== undefined && locale !== NO_LANGUAGE)) return [locales, ...rest];
    return [language() === NO_LANGUAGE ? FALLBACK_LANGUAGE : language(), ...rest];
  }

  const intl = Intl as unknown as Record<string, Formatter | undefined>;
  for (const name of FORMATTERS.split(' ')) {
    const native = intl[name];
    if (!native) continue;
    intl[name] = new Proxy(native, {
      apply: (_, self, args) => apply(native, self, withLocale(args)),
      construct: (_, args, target) => construct(native, withLocale(args), target) as object,
    });
  }
  const format = (proceed: (args: unknown[]) => unknown, _self: unknown, args: unknown[]): unknown =>
    proceed(withLocale(args));
  for (const owner of [Date, Number, BigInt])
    for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'])
      interceptCall(owner.prototype, name, format);
}

function statedLanguage(root: Element): string | undefined {
  return languageTag(root.getAttribute('lang') || root.getAttribute('xml:lang'));
}

function languageInHead(): string | undefined {
  const page = withoutFragment(location.href);
  const links = [...document.querySelectorAll<HTMLLinkElement>('link[rel~=alternate i][hreflang]')];
  const meta = document.querySelector<HTMLMetaElement>('meta[http-equiv=content-language i]');
  const named = [...links.filter(({ href }) => href === page).map(({ hreflang }) => hreflang), meta?.content];
  return named.map((tag) => languageTag(tag)).find((tag) => tag !== undefined);
}

function languageOfParent(): string {
  try {
    return window === window.parent ? NO_LANGUAGE : window.parent.navigator.language;
  } catch {
    return NO_LANGUAGE; // The parent is of another origin.
  }
}
