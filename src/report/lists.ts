import { groupBy } from '../model/group-by.ts';

export function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** The first `limit` lines, and how many more there are. */
export function bounded(lines: string[], limit: number): string[] {
  if (lines.length <= limit + 1) return lines;
  return [...lines.slice(0, limit), `… and ${lines.length - limit} more (-v lists all)`];
}

/** The largest group comes first. */
export function grouped<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = groupBy(items, keyOf).sort((a, b) => b.length - a.length);
  return groups.map((group) => [keyOf(group[0] as Item), group]);
}

/** Paragraphs with an empty line between them. */
export function paragraphs(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
