import type { TargetReport } from '../model/result.ts';
import { inert } from './inert.ts';
import { bounded, grouped, indent } from './lists.ts';
import type { Palette } from './palette.ts';

export interface TargetView {
  written: boolean;
  /** Whether every page of the plan is named, or only those that go. */
  listsAll: boolean;
  limit: number;
  palette: Palette;
}

export function formatTarget(target: TargetReport, { written, listsAll, limit, palette }: TargetView): string[] {
  const { added, changed, unchanged, removed, kept } = target;
  const counts = written
    ? `${added.length} added, ${changed.length} changed, ${removed.length} removed, ${unchanged} unchanged`
    : `${added.length} to add, ${changed.length} to change, ${removed.length} to remove, ${unchanged} unchanged`;
  const heading = palette.bold(`${written ? 'In' : 'Plan for'} ${inert(target.name)}:`);

  const writes = listsAll
    ? [
        ...added.map((url) => `${palette.green('+')} ${inert(url)}`),
        ...changed.map((url) => `${palette.yellow('~')} ${inert(url)}`),
      ]
    : [];
  const removals = removed.map(({ url, reason }) => `${palette.red('-')} ${inert(url)} (${inert(reason)})`);
  // What is held has a paragraph of its own.
  const unheld = kept.filter(({ cause }) => cause === undefined);
  const keeps = grouped(unheld, (page) => page.reason).map(([reason, pages]) => [
    `${pages.length} kept: ${inert(reason)}`,
    ...(listsAll ? indent(pages.map((page) => inert(page.url))) : []),
  ]);

  const shown = listsAll ? Infinity : limit;
  return [
    `${heading} ${counts}${kept.length > 0 ? `, ${kept.length} kept` : ''}`,
    ...indent([...writes, ...bounded(removals, shown), ...bounded(keeps.flat(), shown)]),
  ];
}
