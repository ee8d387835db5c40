import { setTimeout as sleep } from 'node:timers/promises';
import { FALLBACK_LANGUAGE, NO_LANGUAGE } from '../../model/language.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { SnapshotNode } from '../../model/snapshot.ts';
import type { Hop, LoadedPage, Resource, VisitEnd, VisitSettings } from '../../model/visit.ts';
import { acceptLanguage, leadsToNoLanguage, nextAcceptLanguage } from '../accept-language.ts';
import { type PageLoad, RELOAD } from './page-load.ts';
import type { Tab } from './tab.ts';

const LANGUAGE_QUERY_MS = 2000;

/** The loads of one visit. The first asks for no language, and a site that cannot do without one is asked again. */
export class LanguageAttempts {
  #header: string;
  /** The load whose scripts failed. The next load tells them that the visitor reads English. */
  #failed: { end: VisitEnd; hops: Hop[] } | undefined;
  readonly #url: string;
  readonly #userAgent: string;
  readonly #locale: string | undefined;

  constructor(url: string, { locale, userAgent }: Pick<VisitSettings, 'locale' | 'userAgent'>) {
    this.#userAgent = userAgent;
    this.#url = url;
    this.#locale = locale;
    this.#header = acceptLanguage(locale);
  }

  async run(tab: Tab, load: PageLoad, signal: AbortSignal): Promise<VisitEnd | typeof RELOAD> {
    // A route that goes wrong in a running app gets a full load anyway.
    if (load.path === 'in-app') return load.run(signal);
    await this.#prepare(tab);
    const end = await load.run(signal);
    if (end === RELOAD) return end;
    const hops = load.hops.taken;
    if (this.#failed) {
      if (this.#isCured(this.#failed.end, end)) return end;
      hops.splice(0, hops.length, ...this.#failed.hops);
      return this.#failed.end;
    }

    const next = nextAcceptLanguage(this.#header, this.#locale, { url: this.#url, hops, end });
    if (next !== undefined) this.#header = next;
    else if (this.#locale === undefined && (await this.#hasScriptFailed(tab, end, hops))) this.#failed = { end, hops };
    else return end;
    // Its app must not show other routes.
    tab.app = undefined;
    return RELOAD;
  }

  /** A tab that has been given a language is not used again. */
  async #prepare(tab: Tab): Promise<void> {
    const { cdp } = tab;
    if (this.#header !== acceptLanguage(this.#locale)) {
      tab.isTainted = true;
      const userAgent = this.#userAgent || (await cdp.send('Browser.getVersion')).userAgent;
      // Against the context's locale, the first prevails for pages and the second for what they load. Chromium adds `q`.
      const languages = this.#header.replace(/;.*/, '');
      await cdp.send('Emulation.setUserAgentOverride', { userAgent, acceptLanguage: languages });
      await cdp.send('Network.setExtraHTTPHeaders', { headers: { 'accept-language': this.#header } });
    }
    if (this.#failed) {
      tab.isTainted = true;
      const source = `window.__renderCrawlLanguage = { forced: '${FALLBACK_LANGUAGE}' }`;
      await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source });
    }
  }

  async #hasScriptFailed(tab: Tab, end: VisitEnd, hops: Hop[]): Promise<boolean> {
    if (leadsToNoLanguage(this.#url, hops)) return true;
    if (end.kind !== 'loaded') return false;
    const isBlank = showsNothing(end);
    if (!isBlank && end.errors.length === 0 && !end.resources.some(isMissing)) return false;
    const told = await languageTold(tab);
    if (told === undefined || told === FALLBACK_LANGUAGE) return false;
    return isBlank || lacksMessages(end.resources, told) || (told === NO_LANGUAGE && end.errors.length > 0);
  }

  /** A fault that has nothing to do with language must not turn a page into its English translation. */
  #isCured(before: VisitEnd, after: VisitEnd): boolean {
    if (before.kind !== 'loaded' || leadsToNoLanguage(this.#url, [{ url: before.address }])) return true;
    if (after.kind !== 'loaded' || showsNothing(after)) return false;
    const faults = ({ errors, resources }: LoadedPage): number => errors.length + resources.filter(isMissing).length;
    return showsNothing(before) || (after.address === before.address && faults(after) < faults(before));
  }
}

/** What the page's scripts got for `navigator.language`, if they asked. */
async function languageTold({ cdp }: Tab): Promise<string | undefined> {
  const expression = 'window.__renderCrawlLanguage?.told';
  // A page that is busy or gone has nothing to tell.
  const answer = await Promise.race([
    cdp.send('Runtime.evaluate', { expression }).catch(() => undefined),
    sleep(LANGUAGE_QUERY_MS, undefined, { ref: false }),
  ]);
  const told: unknown = answer?.result.value;
  return typeof told === 'string' && /^[\w-]+$/.test(told) ? told : undefined;
}

/** Whether a file that is named for the language is missing, and the page has loaded no other language's in its place. */
function lacksMessages(resources: Resource[], language: string): boolean {
  const name = new RegExp(`(?<=[/=._-])(?:${language}|${language.slice(0, 2)})(?=[/.&?]|$)`, 'i');
  return resources.filter(isMissing).some(({ url }) => {
    const parts = url.split(name);
    const [start = '', end = ''] = [parts[0], parts.at(-1)];
    const isInItsPlace = (other: Resource): boolean =>
      !isMissing(other) && other.url.startsWith(start) && other.url.endsWith(end);
    return parts.length > 1 && !resources.some(isInItsPlace);
  });
}

function isMissing({ status = 0, isHtml }: Resource): boolean {
  return (status >= 400 && status < 500) || isHtml === true;
}

function showsNothing({ snapshot }: LoadedPage): boolean {
  const hasText = (node: SnapshotNode): boolean =>
    typeof node === 'string'
      ? node.trim() !== '' && !isPlaceholder(node.trim())
      : node.tag !== 'head' && node.children.some(hasText);
  return snapshot !== undefined && !hasText(snapshot.root);
}
