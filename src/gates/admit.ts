import { LIMITS } from '../model/limits.ts';
import type { Refusal, UrlRule, UrlRules } from '../model/url-rules.ts';
import { parseHttpUrl } from '../url/normalize.ts';
import { actionGate, signOutGate } from './action.ts';
import { type Candidate, type Gate, toCandidate } from './candidate.ts';
import { extensionOf, fileGate } from './file.ts';
import { excludeGate, includeGate } from './patterns.ts';
import { robotsGate } from './robots.ts';
import { scopeGate } from './scope.ts';
import { trapGate } from './trap.ts';

type NamedGate = [rule: UrlRule, gate: Gate];

function compile(rules: UrlRules): NamedGate[] {
  const seeds = new Set(rules.seeds);
  const unlessSeed = (gate: Gate): Gate => {
    return (candidate) => (seeds.has(candidate.key) ? undefined : gate(candidate));
  };

  const gates: NamedGate[] = [
    ['scope', unlessSeed(scopeGate(rules.scopes))],
    ['url-length', urlLengthGate],
    ['include', unlessSeed(includeGate(rules.include, rules.linearPatterns))],
    ['exclude', unlessSeed(excludeGate(rules.exclude, rules.linearPatterns))],
    ['robots', robotsGate(rules.robots)],
    ['file', fileGate(rules.files)],
    ['trap', unlessSeed(trapGate)],
  ];
  return rules.signedIn ? [...gates, ['sign-out', unlessSeed(signOutGate)], ['action', unlessSeed(actionGate)]] : gates;
}

const compiled = new WeakMap<UrlRules, NamedGate[]>();

function gatesOf(rules: UrlRules): NamedGate[] {
  const gates = compiled.get(rules) ?? compile(rules);
  compiled.set(rules, gates);
  return gates;
}

/** Gives the first refusal, if any. Rules are compiled once for each object: to change them, pass a new one. */
export function createUrlGate(rules: UrlRules): (url: string) => Refusal | undefined {
  const gates = gatesOf(rules);
  return (url) => {
    const parsed = parseHttpUrl(url);
    if (!parsed) return { rule: 'scope', reason: 'not an http(s) URL' };
    const candidate = toCandidate(parsed);
    for (const [rule, gate] of gates) {
      const reason = gate(candidate);
      if (reason === undefined) continue;
      return rule === 'file' && extensionOf(candidate) === 'pdf' ? { rule, reason, file: 'pdf' } : { rule, reason };
    }
    return undefined;
  };
}

/** The gates in order, up to the first that refuses. */
export function traceUrlGates(rules: UrlRules, url: string): { rule: string; refusal?: string }[] {
  const steps = gatesOf(rules).map(([rule]) => ({ rule }));
  const refusal = createUrlGate(rules)(url);
  if (!refusal) return steps;
  const passed = steps.findIndex(({ rule }) => rule === refusal.rule);
  return [...steps.slice(0, passed), { rule: refusal.rule, refusal: refusal.reason }];
}

function urlLengthGate({ url }: Candidate): string | undefined {
  return url.length > LIMITS.urlLength ? `longer than ${LIMITS.urlLength} characters` : undefined;
}
