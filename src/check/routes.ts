import type { PageRecord } from '../model/page-record.ts';

const MAX_UNSEEN = 1000;

/** The kind of page at an address: `/orders/*` for `/orders/17?tab=2`. Below the first folder, the last name is taken for an id. */
export function routeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  const names = `${pathname}${hash.replace(/\?.*/s, '')}`.split('/').filter(Boolean);
  const isId = (name: string, index: number): boolean =>
    /^\d+$|^(?=.*\d)[\da-f-]{8,}$/i.test(name) ||
    (index > 0 && index === names.length - 1 && !/^#|#!?$/.test(names[index - 1] ?? ''));
  return `/${names.map((name, index) => (isId(name, index) ? '*' : name)).join('/')}`;
}

/** The paths that were left waiting and were not seen with another query either. Those of an unseen kind come first. */
export function unseenRoutes(pages: PageRecord[]): string[] {
  const pathOf = ({ key }: PageRecord): string => key.replace(/^\w+:\/\/[^/]+|\?[^#]*/g, '');
  const visited = pages.filter(({ path }) => path !== undefined);
  const [paths, routes] = [new Set(visited.map(pathOf)), new Set(visited.map(({ key }) => routeOf(key)))];
  const isLeft = ({ outcome }: PageRecord): boolean =>
    !outcome || (outcome.kind === 'skipped' && outcome.rule === 'max-depth');
  const left = pages.filter((page) => isLeft(page) && !paths.has(pathOf(page)));
  const isOfSeenKind = ({ key }: PageRecord): number => Number(routes.has(routeOf(key)));
  return [...new Set(left.sort((a, b) => isOfSeenKind(a) - isOfSeenKind(b)).map(pathOf))].slice(0, MAX_UNSEEN);
}
