import { resolve } from 'node:path';
import type { Command } from 'commander';
import { DEFAULTS } from '../job/defaults.ts';
import { formatJson } from '../report/json.ts';
import { addFlags, Flag } from './flag.ts';
import { DATA_DIR_FLAG, IDLE_NO_MEILI_FLAG, JSON_FLAG } from './shared-flags.ts';
import { paletteFor, printResult } from './terminal.ts';

interface ReportFlags {
  dataDir?: string;
  site?: string;
  json?: boolean;
  csv?: boolean;
}

const EXAMPLES = `
Examples:
  render-crawl report
  render-crawl report --site https://docs.example.com --csv > links.csv
  render-crawl report --json | jq -r '.orphans[]'`;

export function defineReport(command: Command): void {
  addFlags(command, {
    Report: [
      new Flag('--site <name>', 'list only this site'),
      JSON_FLAG,
      new Flag('--csv', 'print the pages as CSV').conflicts('json'),
      DATA_DIR_FLAG,
      IDLE_NO_MEILI_FLAG,
    ],
  })
    .summary('list pages by how many links lead to them')
    .description('List the crawled pages by how many links lead to them, with orphans, redirects and duplicates.')
    .addHelpText('after', EXAMPLES)
    .action(report);
}

async function report({ dataDir = DEFAULTS.dataDir, site, json, csv }: ReportFlags): Promise<void> {
  const { readLinkReport } = await import('../store/link-report.ts');
  const links = readLinkReport(resolve(dataDir), site);

  const { formatLinks, formatLinksCsv } = await import('../report/links.ts');
  if (json) printResult(formatJson(links));
  else printResult(csv ? formatLinksCsv(links) : formatLinks(links, paletteFor(process.stdout)));
}
