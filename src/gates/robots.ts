import robotsParserModule from 'robots-parser';
import { afterOrigin, withoutFragment } from '../model/url-parts.ts';
import { percentEncode, unifyEscapes } from '../url/escapes.ts';
import { parseHttpUrl } from '../url/normalize.ts';
import type { Gate } from './candidate.ts';
import { type RobotsRule, readRobotsFile } from './robots-file.ts';

export interface Robots {
  /** Judges the path and query alone: it is for the caller to ask the right origin's file. */
  allows(url: string): boolean;
  crawlDelayMs?: number;
  /** As written, so some may be relative. */
  sitemaps: string[];
}

interface PreparedRule extends RobotsRule {
  /** A target that matches starts with `prefix` and holds `longestLiteral`. */
  prefix: string;
  longestLiteral: string;
}

// The package's types describe an ES default export, but it is CommonJS.
const robotsParser = robotsParserModule as unknown as typeof robotsParserModule.default;

/** Rules and targets reach the library behind this prefix. In a query nothing is reinterpreted, not even a last `?`. */
const CARRIER = { origin: 'http://robots.invalid', prefix: '/?' };

/** The library compares up to every character of a rule with every one of the target. Real files stay far below. */
const MAX_COMPARISONS = 20_000_000;

export function parseRobots(text: string): Robots {
  const { rules, crawlDelayMs, sitemaps } = readRobotsFile(text);
  const prepared = rules.map(prepare);
  return { allows: (url) => prepared.length === 0 || isAllowed(targetOf(url), prepared), crawlDelayMs, sitemaps };
}

export function robotsGate(textByOrigin: Record<string, string>): Gate {
  const byOrigin = new Map(Object.entries(textByOrigin).map(([origin, text]) => [origin, parseRobots(text)]));
  return ({ origin, url }) => (byOrigin.get(origin)?.allows(url) === false ? 'barred by robots.txt' : undefined);
}

function isAllowed(target: string, rules: PreparedRule[]): boolean {
  if (target === '/robots.txt') return true;
  const relevant = rules.filter((rule) => target.startsWith(rule.prefix) && target.includes(rule.longestLiteral));
  if (relevant.every((rule) => rule.directive === 'allow')) return true;

  const ruleCharacters = relevant.reduce((sum, rule) => sum + rule.pattern.length, 0);
  if (ruleCharacters * target.length > MAX_COMPARISONS) return false;

  const lines = relevant.map((rule) => `${rule.directive}: ${CARRIER.prefix}${rule.pattern}`);
  const matcher = robotsParser(CARRIER.origin, ['user-agent: *', ...lines].join('\n'));
  return matcher.isAllowed(CARRIER.origin + CARRIER.prefix + target) === true;
}

/** Rules and targets are spelled alike, with `*` and `$` escaped wherever they stand for themselves. */
function prepare({ directive, pattern: written }: RobotsRule): PreparedRule {
  const pattern = unifyEscapes(written).replace(/\$(?!$)/g, percentEncode);
  const literals = pattern.split(/[*$]/);
  const longestLiteral = literals.reduce((a, b) => (b.length > a.length ? b : a));
  return { directive, pattern, prefix: literals[0] ?? '', longestLiteral };
}

function targetOf(text: string): string {
  const url = parseHttpUrl(text);
  if (!url) return '/';
  const target = withoutFragment(afterOrigin(url.href));
  return unifyEscapes(target).replace(/[*$]/g, percentEncode);
}
