import { formatCount } from '../../model/count.ts';
import type { Observation } from '../rule.ts';

export function minPages(seed: string, pages: number, least: number): Observation[] {
  if (pages >= least) return [];
  const found = formatCount(pages, 'page');
  return [{ rule: 'min-pages', url: seed, message: `found ${found}, and --min-pages asks for at least ${least}` }];
}
