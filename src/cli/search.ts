import type { Command } from 'commander';
import { DEFAULTS } from '../job/defaults.ts';
import type { SearchOptions } from '../job/options.ts';
import { formatHits } from '../report/hits.ts';
import { formatJson } from '../report/json.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { DATA_DIR_FLAG, ENV_FILE_FLAG, JSON_FLAG, MEILI_FLAGS } from './shared-flags.ts';
import { paletteFor, printResult } from './terminal.ts';

type SearchFlags = Omit<SearchOptions, 'query'> & { json?: boolean; envFile?: string };

const EXAMPLES = `
Examples:
  render-crawl search timeouts
  render-crawl search rate limits --site https://docs.example.com --limit 3
  render-crawl search --json -- --max-pages`;

export function defineSearch(command: Command): void {
  addFlags(command, {
    Results: [
      new Flag('--limit <n>', `show this many pages (default: ${DEFAULTS.searchLimit})`).numeric(),
      new Flag('--site <name>', 'search only this site'),
      new Flag('--lang <code>', 'search only pages in this language'),
      new Flag('--version <name>', 'search only pages with this docsearch:version'),
      new Flag('--prefer-lang <code>', 'of a page that has translations, show the one in this language'),
      JSON_FLAG,
    ],
    Index: [...MEILI_FLAGS, DATA_DIR_FLAG, ENV_FILE_FLAG],
  })
    .summary('search what was crawled')
    .description('Search what was crawled, in Meilisearch or in the embedded index.')
    .argument('<query...>')
    .addHelpText('after', EXAMPLES)
    .action(searchIndex);
}

async function searchIndex(words: string[], flags: SearchFlags, command: Command): Promise<void> {
  const { json, envFile: _, ...options } = flags;
  const { createSearch } = await import('../job/create-search.ts');
  const request = createSearch({ ...options, query: words.join(' ') }, commandLine(command));

  const { search } = await import('../search/search.ts');
  const result = await search(request);
  printResult(json ? formatJson(result) : formatHits(result, paletteFor(process.stdout)));
}
