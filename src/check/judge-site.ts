import type { NotedLink, PageNotes } from '../model/inspection.ts';
import type { Outcome } from '../model/outcome.ts';
import { withoutQuery } from '../model/url-parts.ts';
import { urlKey } from '../url/normalize.ts';
import type { Findings } from './findings.ts';
import { brokenAnchor, TARGET_RULES } from './link-rules.ts';
import { PAGE_RULES } from './page-rules.ts';
import type { Observation, PageStandards } from './rule.ts';
import type { SiteGraph } from './site-graph.ts';

export interface CheckedSite {
  graph: SiteGraph;
  /** By key: how the plain requests for files and other sites ended. */
  fetched: ReadonlyMap<string, { outcome: Outcome; external: boolean }>;
  hasAnchor: (key: string, name: string) => boolean;
}

const LOOP: Outcome = { kind: 'failed', rule: 'redirect-loop', reason: 'redirects in a circle' };

function lacksAnswer(outcome: Outcome | undefined): boolean {
  return outcome?.kind === 'skipped' && outcome.rule === 'refused-request';
}

/** Puts every page and link before the rules, one page's notes at a time. Returns how many pages there are. */
export function judgeSite(
  { graph, fetched, hasAnchor }: CheckedSite,
  standards: PageStandards,
  findings: Findings,
): number {
  const verdicts = new Map<string, Observation[]>();

  function judgeTarget(url: string, key: string): Observation[] {
    const end = graph.endOf(key);
    const record = graph.pages.get(end);
    const { outcome = record?.redirect ? LOOP : record?.outcome, external = false } = fetched.get(end) ?? {};
    if (!outcome) return [];
    const via = end === key || outcome === LOOP ? '' : ` (after a redirect to ${withoutQuery(end)})`;
    const verdict =
      verdicts.get(key) ??
      TARGET_RULES.flatMap((rule) => rule({ url, outcome, external })).map((seen) => ({
        ...seen,
        message: seen.message + via,
      }));
    verdicts.set(key, verdict);
    return verdict;
  }

  function judgeAnchors({ url, fragments }: NotedLink, key: string): Observation[] {
    const end = graph.endOf(key);
    const { text, outcome } = graph.pages.get(end) ?? {};
    if (!text || outcome?.kind === 'gone' || outcome?.kind === 'failed' || lacksAnswer(outcome)) return [];
    return fragments.flatMap((fragment) => brokenAnchor(url, fragment, (name) => hasAnchor(end, name)));
  }

  function judgeLinks(foundOn: string, from: string, { links }: PageNotes, isDead: boolean): void {
    for (const link of links) {
      const key = urlKey(link.url);
      const trail = (): string[] => [...graph.trailTo(from), link.url];
      if (key !== from) findings.add(judgeTarget(link.url, key), { foundOn, trail });
      if (!isDead) findings.add(judgeAnchors(link, key), { foundOn, trail: () => graph.trailTo(from) });
    }
  }

  let pages = 0;
  for (const { key, url, outcome, notes } of graph.shown()) {
    const isWall = outcome.kind === 'failed' && outcome.rule === 'login-wall';
    const page = { url, outcome, ...notes };
    const found = isWall ? [] : PAGE_RULES.flatMap((rule) => rule(page, standards));
    const seen = found.filter(({ rule }) => rule !== 'missing-title' || !lacksAnswer(outcome));
    findings.add(seen, { foundOn: url, trail: () => graph.trailTo(key) });
    judgeLinks(url, key, notes, isWall || outcome.kind === 'gone');
    const showedNothing = lacksAnswer(outcome) && !graph.pages.get(key)?.text;
    if (!isWall && outcome.kind !== 'gone' && !showedNothing) pages += 1;
  }
  for (const { key, url, foundOn } of graph.entrances()) {
    findings.add(judgeTarget(url, key), { foundOn, trail: () => graph.trailTo(key) });
  }
  return pages;
}
