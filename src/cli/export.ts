import type { Command } from 'commander';
import { defineCsv, defineJsonl } from './export/lines.ts';
import { defineMarkdown } from './export/markdown.ts';
import { definePdf } from './export/pdf.ts';
import { definePostgres } from './export/postgres.ts';
import { defineSearchBox } from './export/search-box.ts';

const EXAMPLES = `
Examples:
  render-crawl export search-box -o dist/search-box
  render-crawl export markdown --assets
  render-crawl export jsonl | jq -r .title
  render-crawl export csv --site https://docs.example.com -o pages.csv

"render-crawl export <format> --help" lists the flags of a format.`;

export function defineExport(command: Command): void {
  command
    .summary('write the stored crawl in another format')
    .description('Write the stored crawl in another format. No page is loaded again.')
    .usage('<format> [options]')
    .commandsGroup('Formats:')
    .helpCommand(false)
    .addHelpText('after', EXAMPLES);

  defineSearchBox(command.command('search-box'));
  defineMarkdown(command.command('markdown'));
  defineJsonl(command.command('jsonl'));
  defineCsv(command.command('csv'));
  definePdf(command.command('pdf'));
  definePostgres(command.command('postgres'));
}
