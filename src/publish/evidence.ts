import type { Finalized } from '../finalize/finalize.ts';
import type { DocumentSummary } from '../model/document.ts';
import type { Content, Evidence, ListedPages } from '../model/evidence.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Refusal } from '../model/url-rules.ts';
import { sha256 } from '../runtime/sha256.ts';
import { forEachInSlices } from '../runtime/time-slices.ts';
import type { Coverage } from './coverage.ts';
import { type PlanInput, sitemapId } from './plan/input.ts';

export type Findings = Pick<PlanInput, 'evidence' | 'seeds' | 'sitemaps' | 'sourcesOf'> & {
  /** The key of each page that was visited, by id. */
  keys: ReadonlyMap<string, string>;
};

interface CrawlFindings {
  final: Finalized;
  /** The published keys of the pages that a page leads to. */
  linksOf: (key: string) => string[];
  sitemaps: ReadonlyMap<string, ListedPages>;
  /** Called for each page that was read well, while its text is still decoded if it had to be. */
  onRead?: (content: Content) => void;
}

/** What the run has found out about the pages that it visited and those that the targets hold, by document id. */
export async function gatherEvidence(
  { final, linksOf, sitemaps, onRead }: CrawlFindings,
  coverage: Coverage,
  indexed: DocumentSummary[],
  signal: AbortSignal,
): Promise<Findings> {
  const { naming, refusalOf: gate } = coverage;
  const idOf = (key: string): string => coverage.idOf(key);
  const evidence = new Map<string, Evidence>();
  const keys = new Map<string, string>();
  const seeds: string[] = [];
  const sourcesByKey = new Map<string, string[]>();

  function noteLinks(source: string, publicKeys: string[]): void {
    for (const key of publicKeys) {
      const sources = sourcesByKey.get(key);
      if (sources) sources.push(source);
      else sourcesByKey.set(key, [source]);
    }
  }

  function contentOf(key: string, links: number): Content {
    const { id, site, url, hash, textHash, title, textLength, mainLength } = final.summaryOf(key);
    const main =
      mainLength === undefined ? undefined : { length: mainLength, text: () => final.documentOf(key).content };
    return { id, site, url, hash, textHash, textLength, title, links, text: () => final.textOf(key), main };
  }

  function evidenceOf({ key, redirect, text }: PageRecord, outcome: Outcome, links: number): Evidence {
    const winner = final.duplicateOf.get(key);
    if (winner !== undefined) return { kind: 'duplicate', of: idOf(winner) };
    if (redirect) return { kind: 'redirect', to: idOf(redirect.to), permanent: redirect.permanent };
    if (outcome.kind === 'indexed') return { kind: 'read', content: contentOf(key, links) };
    const { reason } = outcome;
    if (outcome.kind === 'skipped' && outcome.file) return { kind: 'barred', reason };
    if (outcome.rule === 'soft-404')
      return { kind: 'gone', reason, isSoft: true, content: text && contentOf(key, links) };
    if (outcome.kind === 'gone') return { kind: 'gone', reason };
    const isUnwanted = text !== undefined && ['noindex', 'exclude', 'closed-pattern'].includes(outcome.rule);
    return isUnwanted ? { kind: 'unwanted', content: contentOf(key, links), reason } : { kind: 'unread', reason };
  }

  const indexedIds = new Set(indexed.map(({ id }) => id));
  await forEachInSlices(final.pages.values(), signal, (page) => {
    const { key, outcome, redirect, readAt } = page;
    if (!outcome || page.path === undefined) return;
    const id = idOf(key);
    // A file that was never a page hides no links.
    if (outcome.kind === 'skipped' && outcome.rule === 'not-html' && !indexedIds.has(id)) return;
    // Under `--public-url` a page and its `www` form have one name, and the redirect between them says nothing.
    if (redirect && redirect.to !== key && idOf(redirect.to) === id) return;

    const ownKey = naming.publicKey(key);
    const links = linksOf(key).filter((link) => link !== ownKey);
    const found = evidenceOf(page, outcome, links.length);
    if (found.kind === 'read') onRead?.(found.content);
    evidence.set(id, { ...found, readAt, faults: final.faultsOf(key) });
    keys.set(id, key);
    noteLinks(id, links);
    if (page.depth === 0 && page.foundOn === undefined) seeds.push(id);
  });

  const judgeByGates = (id: string, url: string): void => {
    const refusal = evidence.has(id) ? undefined : gate(url);
    if (refusal) evidence.set(id, evidenceOfRefusal(refusal));
  };
  for (const { id, url } of indexed) judgeByGates(id, coverage.crawledUrl(url));
  for (const { redirect } of final.pages.values()) {
    // A redirect to a barred page, as to a sign-in page, says nothing against the page that redirects.
    if (redirect && !evidence.has(idOf(redirect.to)) && gate(redirect.to))
      evidence.set(idOf(redirect.to), { kind: 'outside' });
  }

  const sitemapStates = new Map<string, 'read' | 'failed'>();
  for (const [url, listed] of sitemaps) {
    const id = sitemapId(sha256(coverage.isCrawled(url) ? naming.publicKey(url) : url));
    sitemapStates.set(id, listed.hasFailed ? 'failed' : 'read');
    noteLinks(
      id,
      Array.from(listed.keys, (key) => naming.publicKey(key)),
    );
  }

  const sourcesOf = (id: string): string[] => sourcesByKey.get(naming.publicKey(keys.get(id) ?? '')) ?? [];
  return { evidence, keys, seeds, sitemaps: sitemapStates, sourcesOf };
}

function evidenceOfRefusal({ rule, reason, file }: Refusal): Evidence {
  return rule === 'robots' || rule === 'exclude' || file ? { kind: 'barred', reason } : { kind: 'outside' };
}
