import type { LastRun, LinkedPage, LinkReport, Totals } from '../model/link-graph.ts';
import { formatCsv } from './csv.ts';
import { inert } from './inert.ts';
import { indent, paragraphs } from './lists.ts';
import type { Palette } from './palette.ts';

const CSV_COLUMNS: (keyof LinkedPage)[] = [
  'url',
  'inlinks',
  'outlinks',
  'outcome',
  'rule',
  'reason',
  'title',
  'depth',
  'orphan',
  'redirectsTo',
  'duplicateOf',
  'foundOn',
  'path',
  'change',
];
const TOTALS: (keyof Totals)[] = [
  'pages',
  'indexed',
  'skipped',
  'gone',
  'failed',
  'orphans',
  'redirects',
  'duplicates',
];

export function formatLinksCsv({ pages }: LinkReport): string {
  return formatCsv([CSV_COLUMNS, ...pages.map((page) => CSV_COLUMNS.map((column) => page[column]))]);
}

/** The long list comes first, so that the findings are what stays on the screen. */
export function formatLinks(report: LinkReport, palette: Palette): string {
  const { pages, orphans, redirects, duplicates, lastRuns } = report;
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [palette.bold(`${heading} (${lines.length})`), ...indent(lines.map(inert))];
  return paragraphs([
    pageLines(pages, palette),
    section('Orphans: in a sitemap, but linked from nowhere', orphans),
    section(
      'Redirects',
      redirects.map(({ url, to }) => `${url} → ${to}`),
    ),
    section(
      'Duplicates',
      duplicates.map(({ url, of }) => `${url} = ${of}`),
    ),
    hostLines(report, palette),
    lastRuns.flatMap((run) => lastRunLines(run, palette)),
  ]);
}

function pageLines(pages: LinkedPage[], palette: Palette): string[] {
  const paints = {
    indexed: palette.green,
    skipped: palette.dim,
    waiting: palette.dim,
    gone: palette.yellow,
    failed: palette.red,
  };
  const heading = 'Links in';
  return [
    palette.bold(`${heading}  Outcome  Page`),
    ...pages.map(({ url, inlinks, outcome, reason }) => {
      const why = reason === undefined ? '' : `  ${palette.dim(`(${inert(reason)})`)}`;
      return `${String(inlinks).padStart(heading.length)}  ${paints[outcome](outcome.padEnd(7))}  ${inert(url)}${why}`;
    }),
  ];
}

function hostLines({ hosts, totals }: LinkReport, palette: Palette): string[] {
  const rows = hosts.length > 1 ? [...hosts, { host: 'Total', ...totals }] : hosts;
  const width = rows.reduce((widest, { host }) => Math.max(widest, host.length), 'Host'.length);
  const widthOf = (name: keyof Totals): number => Math.max(name.length, String(totals[name]).length);
  const line = (host: string, cellOf: (name: keyof Totals) => string): string =>
    [host.padEnd(width), ...TOTALS.map((name) => cellOf(name).padStart(widthOf(name)))].join('  ');
  return [
    palette.bold(line('Host', (name) => name.charAt(0).toUpperCase() + name.slice(1))),
    ...rows.map((row) => line(row.host, (name) => String(row[name]))),
  ];
}

function lastRunLines({ site, publishedAt, complete, added, changed, removed }: LastRun, palette: Palette): string[] {
  const when = `${publishedAt.slice(0, 16).replace('T', ' ')} UTC`;
  return [
    `Last run of ${inert(site)}, ${when}: ${added.length} added, ${changed.length} changed, ${removed.length} removed`,
    ...(complete ? [] : indent([palette.yellow('It was not complete, so pages and links may be missing.')])),
  ];
}
