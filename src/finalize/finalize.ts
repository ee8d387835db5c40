import { loginWallGate } from '../load/rules/login-wall.ts';
import type { Article } from '../model/article.ts';
import type { ComposedDocument } from '../model/document.ts';
import { type Fault, isTransient } from '../model/fault.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageContent } from '../model/page-content.ts';
import type { PageRecord, Redirect, TextFacts } from '../model/page-record.ts';
import type { UrlRules } from '../model/url-rules.ts';
import type { Naming } from '../url/naming.ts';
import { composeArticle } from './article.ts';
import { createBoilerplateFilter } from './boilerplate.ts';
import { findDeadRoutes } from './dead-routes.ts';
import { composeDocument } from './document.ts';
import { findDuplicates, losersOf } from './duplicates.ts';
import { blocksOf, linesOf, type Shares, withMainText } from './shares.ts';
import type { Probe } from './soft-404.ts';
import { wholeText } from './text-facts.ts';
import { findUntitledPages, mainHeadingOf } from './titles.ts';
import { findUnfoldedRoutes } from './unfolded-routes.ts';

const SOFT_404: Outcome = { kind: 'gone', rule: 'soft-404', reason: 'soft 404: reads as a made-up address does' };

/** Publishing passes over the pages several times. This much text is held meanwhile, and the rest is decoded anew. */
const MAX_HELD_CHARS = 16_000_000;
const PAGE_OVERHEAD_CHARS = 4000;

export interface CrawlRecord {
  pages: ReadonlyMap<string, PageRecord>;
  readingOf: (key: string) => PageContent;
  probes: Probe[];
  rules: UrlRules;
  naming: Naming;
}

export interface Finalized {
  /** The records, with the outcomes that only the whole crawl shows. A redirect now names the end of its chain. */
  pages: Map<string, PageRecord>;
  /** For each duplicate, the key of the page that stays. */
  duplicateOf: Map<string, string>;
  /** Origins on which every page matches the 404 probe. */
  outages: string[];
  documentOf: (key: string) => ComposedDocument;
  articleOf: (key: string) => Article;
  /** The document's `content` and `secondary` as one text, in reading order. */
  textOf: (key: string) => string;
  /** What went wrong on a page, or on its way to another. */
  faultsOf: (key: string) => Fault[] | undefined;
}

/** What needs the whole crawl, in this order: soft 404s, duplicates, redirects, repeated blocks, titles, documents. */
export function finalize({ pages: recorded, readingOf: decode, probes, rules, naming }: CrawlRecord): Finalized {
  const holding = holdingSome(recorded);
  const readingOf = holding(decode);
  const pages = new Map(recorded);
  const amend = (key: string, change: Partial<PageRecord>): void => {
    const page = pages.get(key);
    if (page) pages.set(key, { ...page, ...change });
  };
  const indexed = (): PageRecord[] => [...pages.values()].filter(({ outcome }) => outcome?.kind === 'indexed');

  const { soft, outages } = findDeadRoutes(indexed(), probes, rules, (key) => wholeText(readingOf(key)));
  for (const key of soft) amend(key, { outcome: SOFT_404 });
  for (const { key, text } of indexed()) {
    if (text?.unscraped) amend(key, { outcome: { kind: 'skipped', ...text.unscraped } });
  }

  const duplicateOf = new Map<string, string>();
  const giveWay = (losers: Iterable<[string, string]>, relation: string): void => {
    for (const [key, winner] of losers) {
      duplicateOf.set(key, winner);
      amend(key, { outcome: { kind: 'skipped', rule: 'duplicate', reason: `${relation} ${pages.get(winner)?.url}` } });
    }
  };
  giveWay(
    [...outages.values()].flatMap((group) => losersOf(group)),
    'reads as',
  );
  giveWay(
    findDuplicates(
      indexed(),
      (key) => naming.siteOf(key),
      (key) => readingOf(key).lang,
    ),
    'a duplicate of',
  );
  const unfolded = findUnfoldedRoutes(indexed(), readingOf);
  giveWay(unfolded.pageOf, 'a part of');

  for (const { key, redirect } of recorded.values()) {
    if (!redirect) continue;
    const end = endOfChain(redirect, recorded);
    const arrived = recorded.get(end.to)?.text;
    const wall = loginWallGate(key, end.to, arrived?.asksForPassword === true);
    if (wall) amend(key, { outcome: wall, redirect: undefined });
    else if (soft.has(end.to) && !redirect.faults?.some(isTransient))
      amend(key, { outcome: SOFT_404, redirect: undefined });
    else amend(key, { redirect: end });
  }

  const rolesOf = createBoilerplateFilter(indexed(), readingOf);
  function readPage(key: string): PageRecord & { text: TextFacts } {
    const page = pages.get(key);
    if (!page?.text) throw new Error(`${key} was not read`);
    return { ...page, text: page.text };
  }
  const sharesOf = holding((key): Shares => {
    const [page, reading] = [readPage(key), readingOf(key)];
    return withMainText([{ reading, roles: rolesOf(page, reading) }, ...(unfolded.sharesOf.get(key) ?? [])]);
  });
  const untitled = findUntitledPages({
    pages: indexed(),
    probes,
    siteOf: (url) => naming.siteOf(url),
    headingOf: (key) => mainHeadingOf(blocksOf([sharesOf(key)[0]], 'main')),
  });
  function articleOf(key: string): Article {
    const article = composeArticle(sharesOf(key));
    return { ...article, html: naming.publicHtml(article.html, key) };
  }
  const documentOf = holding((key): ComposedDocument => {
    const { url, text } = readPage(key);
    const identity = {
      id: naming.idOf(key),
      site: naming.siteOf(key),
      url: naming.publicUrl(url),
      textHash: text.hash,
    };
    return composeDocument(identity, sharesOf(key), untitled.has(key));
  });
  const textOf: Finalized['textOf'] = (key) => linesOf(blocksOf(sharesOf(key), 'main', 'secondary'));
  const faultsOf: Finalized['faultsOf'] = (key) => (recorded.get(key)?.text ?? recorded.get(key)?.redirect)?.faults;
  return { pages, duplicateOf, outages: [...outages.keys()], documentOf, articleOf, textOf, faultsOf };
}

/** Wraps functions so that they keep their results for the first pages, as far as `MAX_HELD_CHARS` goes. */
function holdingSome(pages: ReadonlyMap<string, PageRecord>): <T>(make: (key: string) => T) => (key: string) => T {
  let chars = 0;
  const keys = new Set<string>();
  for (const { key, text } of pages.values()) {
    chars += text ? text.length + PAGE_OVERHEAD_CHARS : 0;
    if (chars > MAX_HELD_CHARS) break;
    keys.add(key);
  }
  return <T>(make: (key: string) => T) => {
    const held = new Map<string, T>();
    return (key) => {
      const value = held.get(key) ?? make(key);
      if (keys.has(key)) held.set(key, value);
      return value;
    };
  };
}

function endOfChain(first: Redirect, pages: ReadonlyMap<string, PageRecord>): Redirect {
  const passed = new Set<string>();
  let end = first;
  for (let next = pages.get(end.to)?.redirect; next && !passed.has(next.to); next = pages.get(end.to)?.redirect) {
    passed.add(end.to);
    end = { to: next.to, permanent: end.permanent && next.permanent };
  }
  return end;
}
