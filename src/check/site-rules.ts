import { formatCount } from '../model/count.ts';
import type { Observation } from './rule.ts';

// Rules for the check as a whole. No baseline excuses their findings.

export function minPages(seed: string, pages: number, least: number): Observation[] {
  if (pages >= least) return [];
  const found = formatCount(pages, 'page');
  return [{ rule: 'min-pages', url: seed, message: `found ${found}, and --min-pages asks for at least ${least}` }];
}

/** A site does not lose half of its pages by chance. An expired session hides them, or a menu has broken. */
export function fewerThanBefore(seed: string, pages: number, before = 0): Observation[] {
  if (2 * pages >= before) return [];
  const message = `found ${formatCount(pages, 'page')}, and the baseline remembers ${before}. If that is right, update it`;
  return [{ rule: 'min-pages', url: seed, message }];
}

export function signedOut(
  seed: string,
  signs: { hasDroppedSession: boolean; showsOnlySignIn: boolean },
): Observation[] {
  if (!signs.hasDroppedSession && !signs.showsOnlySignIn) return [];
  const sign = signs.hasDroppedSession ? 'the site has dropped the session' : 'every page asks for a password';
  return [{ rule: 'signed-out', url: seed, message: `${sign}, which has probably expired` }];
}

export function incomplete(seed: string, reasons: string[]): Observation[] {
  return reasons.length > 0 ? [{ rule: 'incomplete', url: seed, message: reasons.join('; ') }] : [];
}
