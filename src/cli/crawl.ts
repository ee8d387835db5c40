import type { Command } from 'commander';
import { renaming } from '../job/front-end.ts';
import type { OutputOptions } from '../job/manifest/settings.ts';
import type { CrawlOptions } from '../job/options.ts';
import { crawlAndReport, reportVariables } from './crawl-and-report.ts';
import { addFlags, commandLine, Flag, variablesOf } from './flag.ts';
import { gatherSeeds } from './gather-seeds.ts';
import * as shared from './shared-flags.ts';
import { addShortHelp } from './short-help.ts';

export type CrawlFlags = Omit<CrawlOptions, 'seeds'> & OutputOptions & { seedFiles?: string[]; envFile?: string };

const EXAMPLES = `
Examples:
  render-crawl docs.example.com
  render-crawl localhost:5173 --no-meili --jsonl pages.jsonl
  render-crawl https://example.com/docs/ --exclude /changelog/ --dry-run
  render-crawl example.com --meili-url https://search.example.com
  render-crawl search timeouts
  render-crawl explain https://example.com/docs/install

Durations carry a unit: 500ms, 30s, 2m, 1h30m.
Exit codes: 0 done, 1 refused or --expect unmet, 2 bad usage,
            3 could not crawl or publish.`;

export const CRAWL_FLAG_GROUPS: Record<string, Flag[]> = {
  ...shared.WALK_FLAG_GROUPS,
  Index: [
    ...shared.MEILI_FLAGS,
    shared.SITE_FLAG,
    new Flag(
      '--format <pages|docsearch>',
      "give Meilisearch pages, or docs-scraper's section records (default: what the index holds, or else pages)",
    ),
    new Flag(
      '--expect <query=/path>',
      "fail unless the page is among the query's first three hits; repeatable",
    ).repeatable(),
    new Flag(
      '--boost </path=factor>',
      'rank the pages under a path higher (2) or lower (0.5); repeatable',
    ).repeatable(),
    new Flag('--synonyms <words>', 'let search take these as one, as in "k8s,kubernetes"; repeatable').repeatable(),
    new Flag('--publish-private', 'let a signed-in crawl write into a site that an anonymous one has filled'),
    new Flag('--force-prune', 'remove and shorten documents even where the crawl is in doubt'),
    new Flag('--dry-run', 'print what would change, and change no index'),
  ],
  'State and output': [
    shared.DATA_DIR_FLAG,
    shared.ENV_FILE_FLAG,
    new Flag('--resume', 'continue a crawl that was interrupted'),
    new Flag('--revisit <age>', 'request pages as often as they change, and at least this often'),
    new Flag('--jsonl <file>', 'write the published documents to a file'),
    shared.JSON_FLAG,
    ...shared.VERBOSITY_FLAGS,
  ],
};

export const USUAL_CRAWL_FLAGS = [
  '--max-pages',
  '--include',
  '--exclude',
  '--own-site',
  '--content',
  '--header',
  '--storage-state',
  '--public-url',
  '--meili-url',
  '--dry-run',
  '--resume',
  '--json',
];

/** `whenBare` may take over a call without arguments, and says whether it did. */
export function defineCrawl(command: Command, whenBare: () => Promise<boolean>): void {
  addFlags(command, CRAWL_FLAG_GROUPS)
    .description('Crawl a site in a real browser and keep a search index in step with it.')
    .usage('[options] <url...>\n       render-crawl <command> [options]')
    .argument('[url...]')
    .addHelpText('after', EXAMPLES)
    .action(async (urls: string[], flags: CrawlFlags) => {
      const hasFlags = Object.keys(flags).some((name) => command.getOptionValueSource(name) === 'cli');
      if (urls.length > 0 || hasFlags || !(await whenBare())) await crawl(urls, flags, command);
    });
  addShortHelp(command, USUAL_CRAWL_FLAGS);
}

async function crawl(urls: string[], flags: CrawlFlags, command: Command): Promise<void> {
  const { seedFiles = [], envFile: _, jsonl, json, quiet, verbose, ...options } = flags;
  const seeds = await gatherSeeds(urls, seedFiles, command);

  const { createJob } = await import('../job/create-job.ts');
  const { outputModePipelines, variableDefaults } = await import('../job/variable-defaults.ts');
  const variables = variablesOf(command, ['.']);
  const frontEnd = commandLine(command, variables);
  const defaults = variableDefaults(options, variables);
  const job = {
    ...createJob({ ...defaults.options, ...options, seeds }, renaming(frontEnd, defaults.names)),
    pipelines: outputModePipelines(variables),
  };
  reportVariables(variables, flags);
  await crawlAndReport(job, { jsonl, json, quiet, verbose }, frontEnd);
}
