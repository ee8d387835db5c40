import { loginWallGate } from '../load/rules/login-wall.ts';
import type { Article } from '../model/article.ts';
import { type ComposedDocument, type DocumentSummary, textLengthOf } from '../model/document.ts';
import { type Fault, isTransient } from '../model/fault.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageContent } from '../model/page-content.ts';
import type { BlockHashes, DocumentDigest } from '../model/page-digests.ts';
import type { PageRecord, Redirect, TextFacts } from '../model/page-record.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { sha256 } from '../runtime/sha256.ts';
import type { Naming } from '../url/naming.ts';
import { composeArticle } from './article.ts';
import { blockHashesOf } from './block-hashes.ts';
import { countRecurrences, type Recurrence, rolesOf } from './boilerplate.ts';
import { findDeadRoutes } from './dead-routes.ts';
import { composeDocument, type Identity } from './document.ts';
import { findDuplicates, losersOf } from './duplicates.ts';
import { traitsOf } from './hints/page.ts';
import { holdingSome } from './holding.ts';
import { blocksOf, linesOf, type Shares, withMainText } from './shares.ts';
import type { Probe } from './soft-404.ts';
import { wholeText } from './text-facts.ts';
import { findUntitledPages, mainHeadingOf } from './titles.ts';
import { findUnfoldedRoutes } from './unfolded-routes.ts';

const SOFT_404: Outcome = {
  kind: 'gone',
  rule: 'soft-404',
  reason: 'soft 404: the same page as for addresses that do not exist',
};

const BASIS_CHARS = 16;

export interface Digests {
  get(key: string): DocumentDigest | undefined;
  set(key: string, digest: DocumentDigest): void;
}

export interface CrawlRecord {
  pages: ReadonlyMap<string, PageRecord>;
  readingOf: (key: string) => PageContent;
  /** The stored hashes of a page's blocks. Where there are none, its reading is decoded and hashed. */
  blockHashesOf?: (key: string) => BlockHashes | undefined;
  /** The digests of the documents that these same readings have made before. `finalize` adds those that it composes. */
  digests?: Digests;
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
  /** Decodes nothing if the page has a digest, and all that its document depends on is as it was then. */
  summaryOf: (key: string) => DocumentSummary & DocumentDigest;
  documentOf: (key: string) => ComposedDocument;
  articleOf: (key: string) => Article;
  /** The document's `content` and `secondary` as one text, in reading order. */
  textOf: (key: string) => string;
  /** What went wrong on a page, or on its way to another. */
  faultsOf: (key: string) => Fault[] | undefined;
}

/** What needs the whole crawl, in this order: soft 404s, duplicates, redirects, repeated blocks, titles, documents. */
export function finalize(crawl: CrawlRecord): Finalized {
  const { pages: recorded, digests = new Map<string, DocumentDigest>(), probes, rules, naming } = crawl;
  const holding = holdingSome(recorded);
  const readingOf = holding(crawl.readingOf);
  const hashesOf = (key: string): BlockHashes => crawl.blockHashesOf?.(key) ?? blockHashesOf(readingOf(key));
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
      (key) => hashesOf(key).lang,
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

  const recurrencesIn = countRecurrences(indexed(), hashesOf);
  function readPage(key: string): PageRecord & { text: TextFacts } {
    const page = pages.get(key);
    if (!page?.text) throw new Error(`${key} was not read`);
    return { ...page, text: page.text };
  }
  const recurrencesOf = holding((key): Recurrence[] => recurrencesIn(readPage(key)));
  const sharesOf = holding((key): Shares => {
    const reading = readingOf(key);
    const roles = rolesOf(reading.blocks, recurrencesOf(key));
    return withMainText([{ reading, roles }, ...(unfolded.sharesOf.get(key) ?? [])]);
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
  function identityOf(key: string): Identity {
    const { url, text } = readPage(key);
    return { id: naming.idOf(key), site: naming.siteOf(key), url: naming.publicUrl(url), textHash: text.hash };
  }
  /** Whatever a document or an article comes to depend on, besides the page's own reading, has to be added here. */
  function basisOf(key: string, identity: Identity): string {
    const parts = [key, identity, recurrencesOf(key), untitled.has(key), unfolded.sharesOf.get(key) ?? []];
    return sha256(JSON.stringify(parts)).slice(0, BASIS_CHARS);
  }
  const summaries = new Map<string, DocumentSummary & DocumentDigest>();
  const documentOf = holding((key) =>
    composeDocument(identityOf(key), sharesOf(key), untitled.has(key), summaries.get(key)?.hash),
  );
  function summarize(key: string): DocumentSummary & DocumentDigest {
    const identity = identityOf(key);
    const [basis, known] = [basisOf(key, identity), digests.get(key)];
    const digest = known?.basis === basis ? known : digestOf(key, documentOf(key), readingOf(key), basis);
    digests.set(key, digest);
    summaries.set(key, { ...identity, ...digest });
    return { ...identity, ...digest };
  }
  const summaryOf: Finalized['summaryOf'] = (key) => summaries.get(key) ?? summarize(key);
  const textOf: Finalized['textOf'] = (key) => linesOf(blocksOf(sharesOf(key), 'main', 'secondary'));
  const faultsOf: Finalized['faultsOf'] = (key) => (recorded.get(key)?.text ?? recorded.get(key)?.redirect)?.faults;
  return { pages, duplicateOf, outages: [...outages.keys()], summaryOf, documentOf, articleOf, textOf, faultsOf };
}

function digestOf(key: string, document: ComposedDocument, reading: PageContent, basis: string): DocumentDigest {
  const { hash, title, content, secondary } = document;
  const mainLength = secondary === undefined ? undefined : content.length;
  return {
    basis,
    hash,
    title,
    textLength: textLengthOf(document),
    mainLength,
    traits: traitsOf(key, document, reading),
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
