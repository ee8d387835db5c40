import type { PageRecord } from '../model/page-record.ts';
import { withoutFragment } from '../model/url-parts.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { type Probe, readsAsProbe } from './soft-404.ts';

const HOME_NAMES = /^(index(\.\w+)?|home)?\/?$/;

export interface DeadRoutes {
  /** The keys of soft 404s. */
  soft: Set<string>;
  /** The pages of each origin on which every page matches the 404 probe. That is an outage, not dead routes. */
  outages: Map<string, PageRecord[]>;
}

export function findDeadRoutes(
  pages: PageRecord[],
  probes: Probe[],
  rules: Pick<UrlRules, 'scopes' | 'seeds'>,
  textOf: (key: string) => string,
): DeadRoutes {
  const { scopes, seeds } = rules;
  const hashes = new Map(pages.map(({ key, text }) => [key, text?.hash]));
  // A hash "route" that only scrolls has its page's text, as the 404 probe has. It is a duplicate, not a soft 404.
  const onlyScrolls = ({ key, text }: PageRecord): boolean =>
    key.includes('#') && hashes.get(withoutFragment(key)) === text?.hash;
  const alike = pages.filter(
    (page) => !onlyScrolls(page) && probes.some((probe) => readsAsProbe(page, probe, scopes, () => textOf(page.key))),
  );
  // A home page may double as the fallback.
  const isHome = ({ key }: PageRecord): boolean =>
    seeds.includes(key) || scopes.some((scope) => key.startsWith(scope) && HOME_NAMES.test(key.slice(scope.length)));

  const dead: DeadRoutes = { soft: new Set(), outages: new Map() };
  for (const origin of new Set(alike.map(({ key }) => new URL(key).origin))) {
    const isHere = ({ key }: PageRecord): boolean => key.startsWith(`${origin}/`);
    const here = alike.filter(isHere);
    if (here.length === pages.filter(isHere).length) dead.outages.set(origin, here);
    else for (const page of here) if (!isHome(page)) dead.soft.add(page.key);
  }
  return dead;
}
