import { textMatcher } from '../gates/patterns.ts';
import { type CheckJob, type Finding, RULE_NAMES, RULES, type RuleName } from '../model/finding.ts';
import type { Spotlight } from '../model/inspection.ts';
import type { Observation } from './rule.ts';
import { stableMessage, stableUrl, withoutCacheBusters } from './stable.ts';

const MAX_PAGES_LISTED = 1000;
const MAX_FINDINGS_PER_RULE = 10_000;

export type FindingFilters = Pick<CheckJob, 'disableRules' | 'ignoreMessages' | 'ignoreUrls' | 'levels'>;

/** Where something was observed. */
export interface Place {
  /** Left out for a seed, which is found on no page. */
  foundOn?: string;
  trail: () => string[];
}

/** Gathers observations into findings. The first of a kind sets the wording and the trail. */
export class Findings {
  /** For the findings that name more than a URL. */
  readonly spotlights: Map<Finding, Spotlight> = new Map();
  readonly isIgnored: (observation: Observation) => boolean;
  readonly #byKey = new Map<string, { finding: Finding; lastPage?: string }>();
  readonly #counts = new Map<RuleName, number>();
  readonly #levels: CheckJob['levels'];
  readonly #ownOrigins: string[];

  constructor({ disableRules, ignoreMessages, ignoreUrls, levels }: FindingFilters, ownOrigins: string[]) {
    const [messages, urls] = [textMatcher(ignoreMessages), textMatcher(ignoreUrls)];
    this.#levels = levels;
    this.isIgnored = ({ rule, message, url }) =>
      disableRules.includes(rule) || (messages(message) ?? urls(url)) !== undefined;
    this.#ownOrigins = ownOrigins;
  }

  /** All of one page's observations come before the next page's. */
  add(observations: Observation[], { foundOn, trail }: Place): void {
    for (const observation of observations.filter((each) => !this.isIgnored(each))) {
      const { rule, url, message, stack, knownByMessage, knownAs = url, route, spotlight, isMinor } = observation;
      const where = route === undefined ? '' : ` on ${route}`;
      const subject = knownByMessage
        ? stableMessage(message, this.#ownOrigins) + where
        : stableUrl(knownAs, this.#ownOrigins);
      const key = `${rule} ${knownByMessage ? subject : withoutCacheBusters(knownAs)}`;
      if (!this.#byKey.has(key) && !this.#makesRoomFor(rule)) continue;
      const severity = this.#levels[rule] ?? (isMinor ? 'warning' : RULES[rule].severity);
      const group = this.#byKey.get(key) ?? {
        finding: {
          rule,
          severity,
          url,
          message,
          foundOn: [],
          foundOnCount: 0,
          trail: trail(),
          ...(stack?.length && { stack }),
          subject,
        },
      };
      if (severity === 'error') group.finding.severity = severity;
      if (spotlight && !this.#byKey.has(key)) this.spotlights.set(group.finding, spotlight);
      this.#byKey.set(key, group);
      if (foundOn === undefined || foundOn === group.lastPage) continue;
      group.lastPage = foundOn;
      if (++group.finding.foundOnCount <= MAX_PAGES_LISTED) group.finding.foundOn.push(foundOn);
    }
  }

  /** Errors first, then by rule, the most widespread first. */
  list(): Finding[] {
    return [...this.#byKey.values()]
      .map(({ finding }) => finding)
      .sort(
        (a, b) =>
          Number(a.severity === 'warning') - Number(b.severity === 'warning') ||
          RULE_NAMES.indexOf(a.rule) - RULE_NAMES.indexOf(b.rule) ||
          b.foundOnCount - a.foundOnCount ||
          (a.subject < b.subject ? -1 : 1),
      );
  }

  /** A phrase for each rule that had more findings than are kept. */
  get overflows(): string[] {
    return [...this.#counts].flatMap(([rule, count]) =>
      count > MAX_FINDINGS_PER_RULE ? `only the first ${MAX_FINDINGS_PER_RULE} findings of ${rule} are listed` : [],
    );
  }

  #makesRoomFor(rule: RuleName): boolean {
    const count = (this.#counts.get(rule) ?? 0) + 1;
    this.#counts.set(rule, count);
    return count <= MAX_FINDINGS_PER_RULE;
  }
}
