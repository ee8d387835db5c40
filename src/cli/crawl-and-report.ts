import { relative } from 'node:path';
import { DEFAULTS } from '../job/defaults.ts';
import type { FrontEnd } from '../job/front-end.ts';
import type { OutputOptions } from '../job/manifest/settings.ts';
import type { Variables } from '../job/variables.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { formatJson } from '../report/json.ts';
import { describeUnmet, formatSummary } from '../report/summary.ts';
import { EXIT_CODES } from './exit-code.ts';
import type { Verbosity } from './progress-display.ts';
import { supervise } from './supervise.ts';
import { paletteFor, printNotice, printResult } from './terminal.ts';
import { assertWritableFile } from './writable-file.ts';

export function reportVariables(variables: Variables, { quiet }: Verbosity): void {
  const taken = variables.describeTaken();
  if (taken !== undefined && !quiet) printNotice('info', taken);
}

export async function checkBeforeCrawl(job: Job, { jsonl }: OutputOptions, frontEnd: FrontEnd): Promise<void> {
  const { checkSelectors } = await import('../job/check-selectors.ts');
  await checkSelectors(job, frontEnd);
  if (jsonl !== undefined) assertWritableFile(jsonl, '--jsonl');
}

export async function crawlAndReport(job: Job, output: OutputOptions, frontEnd: FrontEnd): Promise<void> {
  const { jsonl, json, quiet, verbose = false } = output;
  await checkBeforeCrawl(job, output, frontEnd);

  const { hasPublishedStore } = await import('../store/published-store.ts');
  const isFirst = !hasPublishedStore(job.dataDir);
  const { runCrawl } = await import('../run/crawl.ts');
  const whenInterrupted = 'Interrupted. Run the same command with --resume to continue.';
  const result = await supervise({ quiet, verbose, whenInterrupted }, (controls) => runCrawl(job, controls));

  const nextStep = isFirst && result.status === 'published' && !quiet ? nextSteps(job) : undefined;
  printResult(
    json ? formatJson(result) : formatSummary(result, { verbose, nextStep, palette: paletteFor(process.stdout) }),
  );
  if (result.problem !== undefined) printNotice('error', result.problem);
  const unmet = result.expectations?.filter(({ met }) => !met) ?? [];
  for (const report of unmet) printNotice('error', describeUnmet(report));
  if (jsonl !== undefined) {
    const { writeJsonl } = await import('../export/jsonl.ts');
    await writeJsonl(jsonl, job.dataDir, result.sites);
  }
  const fellShort = unmet.length > 0 || (result.problem !== undefined && result.status !== 'nothing-indexed');
  const status = fellShort ? 'refused' : result.status;
  const hasFailed = result.deliveries?.some((delivery) => delivery.status === 'failed');
  process.exitCode = EXIT_CODES[hasFailed ? 'delivery' : status];
}

function nextSteps(job: Job): string {
  const dataDir = relative('.', job.dataDir);
  const where = dataDir === DEFAULTS.dataDir ? '' : ' (with the same --data-dir)';
  const box = isSignedIn(job) ? '' : ', and "render-crawl export search-box" makes a search box for the site';
  return `Next${where}: "render-crawl search WORDS" tries the index${box}.`;
}
