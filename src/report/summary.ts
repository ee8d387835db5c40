import type { Hold } from '../model/hold.ts';
import type { CrawlResult, ExpectationReport, PageNote } from '../model/result.ts';
import { formatDeliveries } from './deliveries.ts';
import { formatDuration } from './duration.ts';
import { inert } from './inert.ts';
import { bounded, grouped, indent, paragraphs } from './lists.ts';
import { PATH_PHRASES } from './outcome.ts';
import type { Palette } from './palette.ts';
import { formatTarget } from './target.ts';

const LISTED = 10;
const HELD_LISTED = 5;

export interface SummaryView {
  verbose: boolean;
  palette: Palette;
  /** What a newcomer can do with the result. */
  nextStep?: string;
}

/** Scripts match the last two lines, so their wording is fixed, plural and all. */
export function formatSummary(result: CrawlResult, view: SummaryView): string {
  const { verbose, palette } = view;
  const { status, failures } = result;
  const targetView = {
    written: status === 'published',
    listsAll: verbose || status === 'dry-run',
    limit: LISTED,
    palette,
  };
  const failureCount = `Failures: ${failures.length}`;

  return paragraphs([
    problems('Failed', failures, view),
    problems('Dead links', result.gone, view),
    skipped(result.skipped, view),
    result.targets.flatMap((target) => formatTarget(target, targetView)),
    ...formatHolds(result.holds, targetView.listsAll ? Infinity : HELD_LISTED, palette),
    formatDeliveries(result.deliveries ?? [], palette),
    omissions(result, view),
    incompleteness(result, palette),
    expectations(result, palette),
    view.nextStep ? [view.nextStep] : [],
    [
      ...paths(result),
      ...(result.notDue ? [`Not due, and so not requested: ${result.notDue}`] : []),
      ...(status === 'published'
        ? []
        : [palette.yellow(`Nothing was written${status === 'dry-run' ? ' (dry run)' : ''}.`)]),
      palette.bold(`Indexed ${result.indexed} unique pages`),
      failures.length > 0 ? palette.red(failureCount) : failureCount,
    ],
  ]);
}

export function describeUnmet({ query, page, hits }: ExpectationReport): string {
  const found = hits.length > 0 ? `its first hits are ${hits.map(inert).join(', ')}` : 'it has no hits';
  return `The crawl was published, but a search for "${inert(query)}" does not lead to ${inert(page)}: ${found}.`;
}

function expectations({ expectations: reports = [] }: CrawlResult, palette: Palette): string[] {
  if (reports.length === 0) return [];
  const met = reports.filter((report) => report.met).length;
  return [`${palette.bold('Expected hits:')} ${met} of ${reports.length} found`];
}

function problems(heading: string, notes: PageNote[], { verbose, palette }: SummaryView): string[] {
  if (notes.length === 0) return [];
  const entries = notes.map(({ url, reason, foundOn }) => {
    const source = foundOn === undefined ? '' : palette.dim(`, linked from ${inert(foundOn)}`);
    return `${inert(url)}\n    ${inert(reason)}${source}`;
  });
  return [palette.bold(`${heading} (${notes.length}):`), ...indent(bounded(entries, verbose ? Infinity : LISTED))];
}

function skipped(notes: PageNote[], { verbose, palette }: SummaryView): string[] {
  if (notes.length === 0) return [];
  const byRule = grouped(notes, (note) => note.rule);
  const counts = byRule.map(([rule, group]) => `${group.length} ${rule}`).join(', ');
  const listed = verbose ? byRule.flatMap(([, group]) => group) : [];
  return [
    `${palette.bold(`Skipped (${notes.length}):`)} ${counts}`,
    ...indent(listed.map(({ url, reason }) => `${inert(url)} (${inert(reason)})`)),
  ];
}

function omissions({ omissions: all }: CrawlResult, { verbose, palette }: SummaryView): string[] {
  if (all.length === 0) return [];
  const entries = all.map(({ reason, remedy, urls }) =>
    [`${inert(reason)}. ${inert(remedy)}`, ...(verbose ? urls.map(inert) : [])].join('\n    '),
  );
  return [palette.bold('Not read:'), ...indent(bounded(entries, verbose ? Infinity : LISTED))];
}

function incompleteness({ complete, incompleteBecause, status }: CrawlResult, palette: Palette): string[] {
  if (complete || status === 'nothing-indexed') return [];
  return [
    palette.bold(palette.yellow('INCOMPLETE CRAWL: pages that it did not reach were neither indexed nor removed.')),
    ...indent(incompleteBecause.map(inert)),
  ];
}

function paths(result: CrawlResult): string[] {
  const counts: Record<string, number> = result.paths;
  const taken = Object.entries(PATH_PHRASES).flatMap(([path, phrase]) =>
    counts[path] ? `${counts[path]} by ${phrase}` : [],
  );
  return taken.length === 0 ? [] : [`Visited ${taken.join(', ')} in ${formatDuration(result.durationMs)}`];
}

/** One paragraph for each cause. */
function formatHolds(holds: Hold[], limit: number, palette: Palette): string[][] {
  return holds.map(({ reason, release, pages }) => {
    const lines = pages.map(({ url, detail }) => `${inert(url)} ${palette.dim(`(${inert(detail)})`)}`);
    return [
      `${palette.bold(palette.yellow(`Held (${pages.length}):`))} ${reason}`,
      ...indent([...bounded(lines, limit), release]),
    ];
  });
}
