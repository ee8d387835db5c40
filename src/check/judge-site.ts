import type { Finalized } from '../finalize/finalize.ts';
import type { NotedLink, PageNotes } from '../model/inspection.ts';
import type { Outcome } from '../model/outcome.ts';
import { withoutQuery } from '../model/url-parts.ts';
import { urlKey } from '../url/normalize.ts';
import { Crashes } from './crashes.ts';
import type { Findings } from './findings.ts';
import { brokenAnchor, TARGET_RULES } from './link-rules.ts';
import { PAGE_RULES } from './page-rules.ts';
import type { Observation, Page, PageStandards } from './rule.ts';
import type { ShownPage, SiteGraph } from './site-graph.ts';

export interface CheckedSite {
  graph: SiteGraph;
  /** By key: how the plain requests for files and other sites ended. */
  fetched: ReadonlyMap<string, { outcome: Outcome; external: boolean }>;
  final: Pick<Finalized, 'documentOf' | 'duplicateOf'>;
  /** The keys of the addresses that production has. */
  formerKeys: ReadonlySet<string>;
  hasAnchor: (key: string, name: string) => boolean;
}

/** With its menus, a crash screen has no more text than this. */
const MAX_SCREEN_PAGE_CHARS = 3000;
const LOOP: Outcome = { kind: 'failed', rule: 'redirect-loop', reason: 'redirects in a circle' };

function lacksAnswer(outcome: Outcome | undefined): boolean {
  return outcome?.kind === 'skipped' && outcome.rule === 'refused-request';
}

/** Puts every page and link before the rules, one page's notes at a time. Returns the URLs of the pages. */
export function judgeSite(
  { graph, fetched, final, formerKeys, hasAnchor }: CheckedSite,
  standards: PageStandards,
  findings: Findings,
): string[] {
  const verdicts = new Map<string, Observation[]>();
  const twins = new Set([...final.duplicateOf].flat());
  const pageOf = ({ key, url, outcome, notes }: ShownPage): Page => {
    const { text } = graph.pages.get(key) ?? {};
    return {
      ...notes,
      url,
      outcome,
      ownLines: () => (text ? final.documentOf(key).content.split('\n') : []),
      mayBeShort: (text?.length ?? 0) <= MAX_SCREEN_PAGE_CHARS,
      readsAsAnother: twins.has(key),
      asksForPassword: text?.asksForPassword === true,
    };
  };
  const crashes = new Crashes({
    *[Symbol.iterator]() {
      for (const shown of graph.shown()) yield pageOf(shown);
    },
  });

  /** A page that is blank or shows an error screen has no finding for that, if its error has one. */
  function isExplained(key: string, outcome: Outcome): boolean {
    const isDown = outcome.kind === 'failed' && (outcome.rule === 'blank' || outcome.rule === 'error-screen');
    const shown = isDown ? graph.shownAt(key) : undefined;
    const crash = shown && crashes.of(pageOf(shown));
    return crash?.explainsScreen === true && !crash.observations.some(findings.isIgnored);
  }

  function judgePage(page: Page): Observation[] {
    const { observations, errors } = crashes.of(page);
    // A framework logs one crash several times, in its own words around the error's.
    const repeatsCrash = ({ rule, message }: Observation): boolean =>
      rule === 'console-error' &&
      errors.some(
        (error) => error.message !== '' && (message.includes(error.message) || error.message.includes(message)),
      );
    return [
      ...observations,
      ...PAGE_RULES.flatMap((rule) => rule(page, standards)).filter((seen) => !repeatsCrash(seen)),
    ];
  }

  function judgeTarget(url: string, key: string): Observation[] {
    const end = graph.endOf(key);
    const record = graph.pages.get(end);
    const { outcome = record?.redirect ? LOOP : record?.outcome, external = false } = fetched.get(end) ?? {};
    if (!outcome || isExplained(end, outcome)) return [];
    const isLost = outcome.kind === 'gone' && formerKeys.has(key);
    const via = end === key || outcome === LOOP ? '' : ` (after a redirect to ${withoutQuery(end)})`;
    const verdict =
      verdicts.get(key) ??
      TARGET_RULES.flatMap((rule) => rule({ url, outcome, external })).map((seen) => ({
        ...seen,
        rule: isLost ? 'lost-page' : seen.rule,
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

  /** A stranger who is sent to the sign-in page has met no fault, and nobody meets a dead link that is never shown. */
  function isMinor({ isOutOfReach }: NotedLink, key: string): boolean {
    const { outcome } = graph.pages.get(graph.endOf(key)) ?? {};
    if (formerKeys.has(key)) return false;
    if (outcome?.kind === 'gone') return isOutOfReach === true;
    return outcome?.kind === 'failed' && outcome.rule === 'login-wall' && !standards.signedIn;
  }

  function judgeLinks(foundOn: string, from: string, { links }: PageNotes, isDead: boolean): void {
    for (const link of links) {
      const key = urlKey(link.url);
      const trail = (): string[] => [...graph.trailTo(from), link.url];
      const verdict = key === from ? [] : judgeTarget(link.url, key);
      findings.add(
        verdict.map((seen) => ({ ...seen, isMinor: isMinor(link, key) })),
        { foundOn, trail },
      );
      if (!isDead) findings.add(judgeAnchors(link, key), { foundOn, trail: () => graph.trailTo(from) });
    }
  }

  const checked: string[] = [];
  for (const shown of graph.shown()) {
    const { key, url, outcome, notes } = shown;
    const isWall = outcome.kind === 'failed' && outcome.rule === 'login-wall';
    const found = isWall ? [] : judgePage(pageOf(shown));
    const seen = found.filter(({ rule }) => rule !== 'missing-title' || !lacksAnswer(outcome));
    findings.add(seen, { foundOn: url, trail: () => graph.trailTo(key) });
    judgeLinks(url, key, notes, isWall || outcome.kind === 'gone');
    const showedNothing = lacksAnswer(outcome) && !graph.pages.get(key)?.text;
    if (!isWall && outcome.kind !== 'gone' && !showedNothing) checked.push(url);
  }
  for (const { key, url, foundOn } of graph.entrances()) {
    findings.add(judgeTarget(url, key), { foundOn, trail: () => graph.trailTo(key) });
  }
  return checked;
}
