import { guardedMeili, type MeiliDestination } from '../model/job.ts';
import { parseAddress, parseServer } from './address.ts';
import { LOCAL_MEILI_URL } from './defaults.ts';
import type { FrontEnd } from './front-end.ts';
import type { CheckedOptions } from './options.ts';
import { proxyInEnvironment } from './proxy.ts';
import { quote, usageError } from './usage-error.ts';

type MeiliOptions = Pick<CheckedOptions, 'meili' | 'meiliUrl' | 'meiliKey' | 'index'>;

export function meiliDestination(
  { meili, meiliUrl, meiliKey, index }: MeiliOptions,
  { env, nameOf, triesLocalMeili }: FrontEnd,
): MeiliDestination | undefined {
  if (!meili) {
    if (meiliUrl === undefined) return undefined;
    throw usageError(`${nameOf('meili')} and ${nameOf('meiliUrl')} contradict each other; leave one out.`);
  }

  // CI systems set the variable of a missing secret to the empty string.
  const key = meiliKey || env.MEILISEARCH_API_KEY?.trim() || undefined;
  const named = meiliUrl ?? (env.MEILISEARCH_URL || undefined);
  if (named === undefined) return triesLocalMeili ? { url: LOCAL_MEILI_URL, key, index, optional: true } : undefined;

  const source = meiliUrl === undefined ? 'MEILISEARCH_URL' : nameOf('meiliUrl');
  if (!parseAddress(named)) throw usageError(`${source} must be an http or https URL, not ${quote(named)}.`);
  const url = parseServer(named);
  if (url === undefined)
    throw usageError(`${source} takes no password or query; give the key with ${nameOf('meiliKey')}.`);
  return { url, key, index, optional: false };
}

/** For a command that does not crawl, and so has no `--proxy`: a named server is asked through the environment's. */
export function proxiedMeiliDestination(options: MeiliOptions, frontEnd: FrontEnd): MeiliDestination | undefined {
  const meili = meiliDestination(options, frontEnd);
  return !meili || meili.optional ? meili : guardedMeili(meili, { proxy: proxyInEnvironment(frontEnd.env) });
}
