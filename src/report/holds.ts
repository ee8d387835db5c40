import type { Hold } from '../model/hold.ts';
import { inert } from './inert.ts';
import { bounded, indent } from './lists.ts';
import type { Palette } from './palette.ts';

/** One paragraph for each cause. */
export function formatHolds(holds: Hold[], limit: number, palette: Palette): string[][] {
  return holds.map(({ reason, release, pages }) => {
    const lines = pages.map(({ url, detail }) => `${inert(url)} ${palette.dim(`(${inert(detail)})`)}`);
    return [
      `${palette.bold(palette.yellow(`Held (${pages.length}):`))} ${reason}`,
      ...indent([...bounded(lines, limit), release]),
    ];
  });
}
