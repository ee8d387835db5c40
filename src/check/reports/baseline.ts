import type { BaselineEntry } from '../../model/finding.ts';

/** One entry a line, so that it diffs well. */
export function formatBaseline(entries: BaselineEntry[]): string {
  const lines = entries.map(({ rule, subject }) => `    { "rule": "${rule}", "subject": ${JSON.stringify(subject)} }`);
  return `{\n  "version": 1,\n  "findings": [${lines.length > 0 ? `\n${lines.join(',\n')}\n  ` : ''}]\n}\n`;
}
