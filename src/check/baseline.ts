import type { BaselineEntry, CheckResult, Finding, RuleName } from '../model/finding.ts';

export interface Coverage {
  /** No cap kept the check from pages. */
  sawAll: boolean;
  disableRules: RuleName[];
}

export type Comparison = Pick<CheckResult, 'findings' | 'known' | 'mended'> & {
  /** The baseline as it would be after an update. */
  next: BaselineEntry[];
};

/** These say that the check has not seen the site, which nothing excuses. */
const INEXCUSABLE: RuleName[] = ['min-pages', 'signed-out', 'incomplete'];

/** An entry counts as mended only if the check could have found it. `inProduction` are known too. */
export function compare(
  found: Finding[],
  entries: BaselineEntry[],
  { sawAll, disableRules }: Coverage,
  inProduction: BaselineEntry[] = [],
): Comparison {
  const excusable = found.filter(({ rule }) => !INEXCUSABLE.includes(rule));
  const [listed, seen] = [new Set([...entries, ...inProduction].map(keyOf)), new Set(excusable.map(keyOf))];
  const known = new Set(excusable.filter((finding) => listed.has(keyOf(finding))));
  const unseen = entries.filter((entry) => !seen.has(keyOf(entry)));
  // A session that expires hides the rest of the site.
  const wasLockedOut = found.some((finding) => finding.rule === 'login-required' && !known.has(finding));
  const wasLookedFor = ({ rule }: BaselineEntry): boolean =>
    sawAll && !wasLockedOut && excusable.length === found.length && !disableRules.includes(rule);
  const next = [...excusable, ...unseen.filter((entry) => !wasLookedFor(entry))];
  return {
    findings: found.filter((finding) => !known.has(finding)),
    known: [...known],
    mended: unseen.filter(wasLookedFor),
    next: [...new Map(next.map(({ rule, subject }) => [keyOf({ rule, subject }), { rule, subject }]))]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, entry]) => entry),
  };
}

function keyOf({ rule, subject }: BaselineEntry): string {
  return `${rule} ${subject}`;
}
