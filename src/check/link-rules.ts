import type { Outcome } from '../model/outcome.ts';
import { percentDecoded } from '../model/url-parts.ts';
import type { LinkTarget, Observation, TargetRule } from './rule.ts';

/** Asked of every address that is linked to. */
export const TARGET_RULES: TargetRule[] = [
  brokenLink,
  soft404,
  blankPage,
  timeout,
  redirectLoop,
  loginRequired,
  pageCrash,
  thirdPartyLink,
];

/** Another site's link is broken only if that site says so, or is no more. */
function brokenLink({ url, outcome, external }: LinkTarget): Observation[] {
  if (outcome.kind !== 'gone' && outcome.kind !== 'failed') return [];
  if (outcome.rule !== 'status' && outcome.rule !== 'network' && outcome.rule !== 'robots') return [];
  const { status } = outcome;
  const isBroken = external ? isGone(outcome) : status !== 401 && status !== 403;
  return isBroken ? [{ rule: 'broken-link', url, message: outcome.reason }] : [];
}

function isGone(outcome: Outcome): boolean {
  return outcome.kind === 'gone' || (outcome.kind === 'failed' && outcome.reason.startsWith('host not found'));
}

function soft404({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'gone' || outcome.rule !== 'soft-404') return [];
  return [{ rule: 'soft-404', url, message: outcome.reason.replace(/^soft 404: /, '') }];
}

function blankPage({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'failed' || outcome.rule !== 'blank') return [];
  return [{ rule: 'blank-page', url, message: outcome.reason }];
}

function timeout({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed' || outcome.rule !== 'timeout') return [];
  return [{ rule: 'timeout', url, message: outcome.reason }];
}

function redirectLoop({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed' || outcome.rule !== 'redirect-loop') return [];
  return [{ rule: 'redirect-loop', url, message: outcome.reason }];
}

function loginRequired({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed') return [];
  const { status } = outcome;
  const isLocked = outcome.rule === 'login-wall' || status === 401 || status === 403;
  return isLocked ? [{ rule: 'login-required', url, message: outcome.reason }] : [];
}

/** `has` says whether the page at `url` has an element of that id or name. */
export function brokenAnchor(url: string, fragment: string, has: (name: string) => boolean): Observation[] {
  // What follows `:~:` is text for the browser to find.
  const written = fragment.replace(/:~:.*/s, '');
  const name = percentDecoded(written);
  const needsNoElement = name === '' || name.toLowerCase() === 'top' || /[=&]/.test(name);
  // Sanitized Markdown has its ids prefixed, and a script that scrolls to them.
  if (needsNoElement || [written, name, `user-content-${name}`].some(has)) return [];
  return [
    { rule: 'broken-anchor', url: `${url}#${fragment}`, message: `the page has no element with the id "${name}"` },
  ];
}

/** A page that crashes its tab, or that shows an error in place of its content. */
function pageCrash({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'failed' || (outcome.rule !== 'crash' && outcome.rule !== 'error-screen')) return [];
  return [{ rule: 'page-error', url, message: outcome.reason }];
}

/** A link to a site that is down. One that only turns robots away (403, 429, LinkedIn's 999) works for a person. */
function thirdPartyLink({ url, outcome, external }: LinkTarget): Observation[] {
  if (!external || outcome.kind !== 'failed' || outcome.rule === 'too-large' || isGone(outcome)) return [];
  const { status } = outcome;
  const isDown = status === undefined || (status >= 500 && status < 600);
  return isDown ? [{ rule: 'third-party-failure', url, message: `link failed: ${outcome.reason}` }] : [];
}
