import type { Finalized } from '../finalize/finalize.ts';
import type { Probe } from '../finalize/soft-404.ts';
import type { PageNotes } from '../model/inspection.ts';
import type { PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import { withoutQuery } from '../model/url-parts.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { isNameForHome, notFoundNotice } from './dead-ends.ts';

interface CrawledPages {
  final: Finalized;
  probes: Probe[];
  readingOf: (key: string) => PageContent;
  notesOf: (key: string) => PageNotes | undefined;
}

/** The crawl's pages with the outcomes that count in a check, where what matters is what a visitor meets. */
export function outcomesForVisitors(
  { final, probes, readingOf, notesOf }: CrawledPages,
  rules: UrlRules,
): Map<string, PageRecord> {
  const { pages, outages } = final;
  const isHome = ({ key, depth }: PageRecord): boolean =>
    depth === 0 || rules.scopes.includes(key.replace(/(index\.\w+)?(\?.*)?$/s, ''));

  /** A page can read as a made-up address does and be no dead end: the fallback is the home page, or the sign-in page. */
  function isFallback(page: PageRecord): boolean {
    const isSeed = rules.seeds.some((seed) => withoutQuery(seed) === withoutQuery(page.key) && !page.key.includes('#'));
    const isSignIn =
      page.text?.asksForPassword &&
      probes.some(({ redirectsTo }) => withoutQuery(redirectsTo ?? '') === withoutQuery(page.key));
    return page.text !== undefined && (isSeed || isSignIn === true || (isHome(page) && !page.key.includes('#')));
  }

  /** Why a page is a dead end for a visitor. These signs are too weak to drop a page from an index. */
  function whyDead(page: PageRecord): string | undefined {
    const { key, url, text, redirect, outcome } = page;
    const end = redirect && pages.get(redirect.to);
    if (end) {
      const isAsProbe = probes.some(({ folder, redirectsTo }) => key.startsWith(folder) && redirectsTo === end.key);
      const isLost = isAsProbe && isHome(end) && !isHome(page) && !isNameForHome(key, end.key);
      return isLost ? 'redirects to the home page, as addresses that do not exist do' : undefined;
    }
    if (!text) return undefined;
    if (outages.some((origin) => key.startsWith(`${origin}/`)) && !isHome(page))
      return 'shows the same page as addresses that do not exist';
    const isRead = outcome?.kind === 'indexed' || outcome?.rule === 'duplicate';
    const notice = isRead && text.seemsMissing && notFoundNotice(url, readingOf(key));
    return notice ? `says "${notice}", but answers with success` : undefined;
  }

  for (const page of pages.values()) {
    const refused = rules.signedIn ? notesOf(page.key)?.inspection.refused : undefined;
    const reason = whyDead(page);
    // What it would have shown is unknown, so it is neither sound nor broken.
    if (refused !== undefined) {
      const outcome = {
        kind: 'skipped',
        rule: 'refused-request',
        reason: `needs ${refused}, which was refused`,
      } as const;
      pages.set(page.key, { ...page, outcome });
    } else if (page.outcome?.kind === 'gone' && page.outcome.rule === 'soft-404' && isFallback(page)) {
      pages.set(page.key, { ...page, outcome: { kind: 'indexed' } });
    } else if (reason) {
      pages.set(page.key, { ...page, redirect: undefined, outcome: { kind: 'gone', rule: 'soft-404', reason } });
    }
  }
  return pages;
}
