import type { Command } from 'commander';
import { CRAWL_FLAG_GROUPS, type CrawlFlags, crawlAndReport, gatherSeeds } from './crawl.ts';
import { addFlags, commandLine } from './flag.ts';
import { printNotice } from './terminal.ts';

const EXAMPLES = `
Examples:
  MEILISEARCH_HOST_URL=https://search.example.com render-crawl run docs-scraper.json
  render-crawl run docs-scraper.json --dry-run

A flag overrides what the file says.`;

export function defineRun(command: Command): void {
  addFlags(command, CRAWL_FLAG_GROUPS)
    .summary('crawl as a docs-scraper config says')
    .description('Crawl as a docs-scraper config says, and keep its index in step.')
    .argument('<file>', 'the config, or its JSON')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(argument: string, flags: CrawlFlags, command: Command): Promise<void> {
  const { seedFiles, jsonl, json, quiet, verbose, ...options } = flags;
  const { readJobFile } = await import('../job/job-file.ts');
  const file = readJobFile(argument);
  const overrides = seedFiles ? { ...options, seeds: await gatherSeeds([], seedFiles, command) } : options;

  const frontEnd = commandLine(command);
  const { createScraperJob } = await import('../job/docs-scraper/create-job.ts');
  const { job, warnings } = await createScraperJob(file, overrides, frontEnd);
  for (const warning of warnings) printNotice('warning', warning);
  await crawlAndReport(job, { jsonl, json, quiet, verbose }, frontEnd);
}
