import { formatCount } from '../../model/count.ts';
import { type CheckResult, type Finding } from '../../model/finding.ts';
import { formatDuration } from '../../report/duration.ts';
import { inert } from '../../report/inert.ts';
import { bounded, grouped, indent, paragraphs } from '../../report/lists.ts';
import type { SummaryView } from '../../report/summary.ts';
import { formatChanges, formatFrame, formatTally, isFoundElsewhere } from './wording.ts';

const LISTED = { findings: 20, pages: 3, frames: 3, characters: 300 };

export function formatCheckSummary(result: CheckResult, view: SummaryView): string {
  const { findings, known, mended, skipped, incompleteBecause, unseen, changes, status, pages, durationMs } = result;
  const { verbose, palette } = view;
  const list = (heading: string, entries: string[]): string[] =>
    entries.length === 0 ? [] : [heading, ...indent(bounded(entries, verbose ? Infinity : LISTED.findings))];

  const kindOf = ({ severity, rule }: Finding): string => `${severity} ${rule}`;
  const byRule = [...new Set(findings.map(kindOf))].map((kind) => {
    const group = findings.filter((finding) => kindOf(finding) === kind);
    const [severity = '', rule = ''] = kind.split(' ');
    const label = (severity === 'error' ? palette.red : palette.yellow)(severity);
    return list(
      `${label} ${palette.bold(rule)} (${group.length})`,
      group.map((finding) => entry(finding, view)),
    );
  });
  const named = ({ rule, subject }: Pick<Finding, 'rule' | 'subject'>): string => `${rule} ${inert(subject)}`;
  const listed = skipped.filter(({ rule }) => verbose || rule === 'refused-request');
  const skips = grouped(skipped, ({ rule }) => rule).map(([rule, group]) => `${group.length} ${rule}`);
  const verdict = status === 'passed' ? palette.green('Passed') : palette.red('Failed');

  return paragraphs([
    ...byRule,
    list(palette.bold(`Known (${known.length}):`), verbose ? known.map(named) : []),
    list(palette.green(`Mended since the baseline (${mended.length}):`), mended.map(named)),
    skipped.length === 0
      ? []
      : [
          `${palette.bold(`Not checked (${skipped.length}):`)} ${skips.join(', ')}`,
          ...indent(
            bounded(
              listed.map(({ url, reason }) => `${inert(url)} (${inert(reason)})`),
              verbose ? Infinity : LISTED.findings,
            ),
          ),
        ],
    list(palette.yellow('The check is incomplete:'), incompleteBecause.map(inert)),
    list(palette.yellow(`Never seen (${unseen.length}):`), unseen.map(inert)),
    [
      ...(changes ? [inert(formatChanges(changes))] : []),
      `Checked ${formatCount(pages, 'page')} in ${formatDuration(durationMs)}`,
      palette.bold(`${verdict}: ${formatTally(result)}`),
    ],
  ]);
}

function entry(finding: Finding, { verbose, palette }: SummaryView): string {
  const { url, message, stack = [], foundOn, foundOnCount, trail } = finding;
  const most = (limit: number): number => (verbose ? Infinity : limit);
  // The first line or the trail's start has the origin already.
  const origin = `${new URL(trail[0] ?? url).origin}/`;
  const short = (address: string): string =>
    inert(address.startsWith(origin) ? address.slice(origin.length - 1) : address);
  const pages = foundOn.slice(0, most(LISTED.pages));
  const more = foundOnCount > pages.length ? ` and ${foundOnCount - pages.length} more` : '';
  const text = inert(message);

  const details = [
    ...stack.slice(0, most(LISTED.frames)).map((frame) => inert(formatFrame(frame))),
    ...(isFoundElsewhere(finding) ? [`found on ${pages.map(short).join(', ')}${more}`] : []),
    ...(trail.length > 2 ? [`way there: ${trail.map(short).join(' → ')}`] : []),
  ];
  const shown = text.length > most(LISTED.characters) ? `${text.slice(0, LISTED.characters).toWellFormed()}…` : text;
  return [inert(url), shown, ...details.map(palette.dim)].join('\n    ');
}
