import type { Observation } from '../rule.ts';

export function minPages(seed: string, pages: number, least: number): Observation[] {
  if (pages >= least) return [];
  const found = pages === 1 ? '1 page' : `${pages} pages`;
  return [{ rule: 'min-pages', url: seed, message: `found ${found}, and --min-pages asks for at least ${least}` }];
}
