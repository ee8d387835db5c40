import type { Command } from 'commander';
import type { FrontEnd } from '../job/front-end.ts';
import { type JobFile, readJobFile } from '../job/job-file.ts';
import type { Options, OutputOptions } from '../job/manifest/settings.ts';
import type { Variables } from '../job/variables.ts';
import type { Job } from '../model/job.ts';
import { formatJson } from '../report/json.ts';
import { CRAWL_FLAG_GROUPS, type CrawlFlags, USUAL_CRAWL_FLAGS } from './crawl.ts';
import { checkBeforeCrawl, crawlAndReport, reportVariables } from './crawl-and-report.ts';
import { addFlags, commandLine, Flag, variablesOf } from './flag.ts';
import { gatherSeeds } from './gather-seeds.ts';
import { addShortHelp } from './short-help.ts';
import { printNotice, printResult } from './terminal.ts';

type RunFlags = CrawlFlags & { validate?: boolean };

const EXAMPLES = `
Examples:
  render-crawl run job.yml
  render-crawl run job.yml --validate
  render-crawl run job.yml --max-pages 20 --dry-run
  MEILISEARCH_HOST_URL=https://search.example.com render-crawl run docs-scraper.json

A flag overrides what the file says. Each switch has an opposite for that,
such as --no-dry-run.`;

export function defineRun(command: Command): void {
  addFlags(command, { Manifest: [new Flag('--validate', 'check the file and crawl nothing')], ...CRAWL_FLAG_GROUPS })
    .summary('crawl as a manifest or a docs-scraper config says')
    .description('Crawl as a manifest (YAML or JSON) or a docs-scraper config says.')
    .argument('<file>', 'the file, or its JSON')
    .addHelpText('after', EXAMPLES)
    .action(run);
  for (const flag of Object.values(CRAWL_FLAG_GROUPS).flat()) {
    if (!flag.required && !flag.optional) command.addOption(flag.opposite().hideHelp());
  }
  addShortHelp(command, ['--validate', ...USUAL_CRAWL_FLAGS]);
}

async function run(argument: string, _flags: RunFlags, command: Command): Promise<void> {
  const { seedFiles, envFile: _, validate, ...options } = typedFlags(command);
  const file = readJobFile(argument);
  const variables = variablesOf(command, [file.folder, '.']);
  const frontEnd = commandLine(command, variables);
  const overrides = seedFiles ? { ...options, seeds: await gatherSeeds([], seedFiles, command) } : options;

  const { job, output } = await jobOf(file, { overrides, frontEnd, variables });
  reportVariables(variables, output);
  if (!validate) return crawlAndReport(job, output, frontEnd);
  await checkBeforeCrawl(job, output, frontEnd);
  printResult(output.json ? formatJson({ valid: true }) : `${file.name} is valid.`);
}

/** Commander gives `--no-meili` and its like a default, which must not override the file. */
function typedFlags(command: Command): RunFlags {
  return Object.fromEntries(
    Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === 'cli'),
  );
}

async function jobOf(
  file: JobFile,
  context: { overrides: Options; frontEnd: FrontEnd; variables: Variables },
): Promise<{ job: Job; output: OutputOptions }> {
  if (file.kind === 'manifest') {
    const { readManifest } = await import('../job/manifest/read-manifest.ts');
    return readManifest(file, { ...context, folder: file.folder });
  }
  const { jsonl, json, quiet, verbose, ...overrides } = context.overrides;
  const { createScraperJob } = await import('../job/docs-scraper/create-job.ts');
  const { job, warnings } = await createScraperJob(file, overrides, context.frontEnd);
  for (const warning of warnings) printNotice('warning', warning);
  return { job, output: { jsonl, json, quiet, verbose } };
}
