import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../model/errors.ts';
import type { VisitEnd } from '../../model/visit.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { REDIRECT_LOOP } from '../hops.ts';
import type { Tab } from './tab.ts';

/** How long a page past its deadline gets to say what it is waiting for. */
const PENDING_QUERY_MS = 500;

export const TAB_CRASHED: VisitEnd = { kind: 'failed', rule: 'crash', reason: 'the tab crashed' };

export function crashFailure(error: unknown): VisitEnd {
  const message = messageOf(error).split('\n')[0] ?? '';
  if (/closed|crashed/i.test(message)) return TAB_CRASHED;
  return { kind: 'failed', rule: 'crash', reason: `could not be read (${message.slice(0, 200)})` };
}

export function networkFailure(errorText: string): VisitEnd {
  if (errorText.includes('TOO_MANY_REDIRECTS')) return REDIRECT_LOOP;
  return { kind: 'failed', rule: 'network', reason: describeNetworkError(errorText) };
}

export async function timeoutFailure(tab: Tab, showsPage: boolean): Promise<VisitEnd> {
  let pending: string[] | undefined = tab.traffic.pending;
  if (pending.length === 0 || showsPage) {
    const inPage = await Promise.race([tab.call('pending').catch(() => []), sleep(PENDING_QUERY_MS, undefined)]);
    pending = inPage && [...pending, ...inPage];
  }
  const cause = pending
    ? `waiting for ${pending.slice(0, 3).join(', ') || 'the page to settle'}`
    : 'while a script kept the page busy';
  return { kind: 'failed', rule: 'timeout', reason: `timed out ${cause}` };
}
