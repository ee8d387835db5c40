import type { Command } from 'commander';
import type { CheckOptions } from '../job/create-check-job.ts';
import { CHECK_DEFAULTS } from '../job/defaults.ts';
import { usageError } from '../job/usage-error.ts';
import type { CheckResult } from '../model/finding.ts';
import { formatJson } from '../report/json.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { gatherSeeds } from './gather-seeds.ts';
import type { Verbosity } from './progress-display.ts';
import * as shared from './shared-flags.ts';
import { addShortHelp } from './short-help.ts';
import { supervise } from './supervise.ts';
import { paletteFor, printNotice, printResult } from './terminal.ts';
import { assertWritableFile } from './writable-file.ts';

type CheckFlags = Omit<CheckOptions, 'seeds'> & Verbosity & { seedFiles?: string[]; json?: boolean };

const EXIT_CODES: Record<CheckResult['status'], number> = { passed: 0, failed: 1, unreachable: 3 };

const EXAMPLES = `
Examples:
  render-crawl check localhost:4173
  render-crawl check https://staging.example.com --junit junit.xml --html check.html
  render-crawl check https://pr-7.example.com --against https://example.com
  render-crawl check https://staging.example.com --baseline known.json --update-baseline

Exit codes: 0 passed, 1 found problems, 2 bad usage, 3 could not crawl.`;

const USUAL_FLAGS = [
  '--against',
  '--baseline',
  '--update-baseline',
  '--fail-on',
  '--html',
  '--junit',
  '--exclude',
  '--own-site',
  '--ignore-robots',
  '--wait-for-server',
  '--header',
  '--storage-state',
];

export function defineCheck(command: Command): void {
  addFlags(command, {
    Rules: [
      new Flag('--fail-on <level>', `error, warning or never (default: ${CHECK_DEFAULTS.failOn})`),
      new Flag('--level <rule=level>', 'make a rule an error or a warning; repeatable')
        .sets('levels')
        .argParser(addLevel),
      new Flag('--against <url|dir>', 'compare with production, or with a stored crawl of it'),
      new Flag('--forbid-text <regex>', 'fail if a page shows a match; repeatable').sets('forbidTexts').repeatable(),
      new Flag('--require <path=selector>', 'fail if that page lacks the element; repeatable').repeatable(),
      new Flag('--a11y', "add axe-core's serious findings"),
      new Flag('--external', 'check links to other sites too'),
      new Flag('--min-pages <n>', 'fail if fewer pages are found').numeric(),
      new Flag('--require-complete', 'fail if the check was kept from pages'),
      new Flag('--slow-page <duration>', `warn when the server takes longer (default: ${CHECK_DEFAULTS.slowPage})`),
      new Flag('--disable-rule <rule>', 'switch a rule off; repeatable').sets('disableRules').repeatable(),
      new Flag('--ignore-message <regex>', 'drop findings whose message matches; repeatable')
        .sets('ignoreMessages')
        .repeatable(),
      new Flag('--ignore-url <regex>', 'drop findings whose URL matches; repeatable').sets('ignoreUrls').repeatable(),
      new Flag('--baseline <file>', 'fail only on findings that this file does not hold'),
      new Flag('--update-baseline', "write this check's findings to that file"),
    ],
    Reports: [
      new Flag('--junit <file>', 'write JUnit XML'),
      new Flag('--sarif <file>', 'write SARIF 2.1.0'),
      new Flag('--html <file>', 'write one page with filters and screenshots'),
      shared.JSON_FLAG,
      ...shared.VERBOSITY_FLAGS,
    ],
    ...shared.WALK_FLAG_GROUPS,
    Reading: shared.READING_FLAGS.filter(({ long }) => long !== '--render' && long !== '--files'),
  })
    .summary('load every page in full and report what is broken')
    .description('Load every page in full and report what a visitor would find broken. No index is touched.')
    .usage('[options] <url...>')
    .argument('[url...]')
    .addHelpText('after', EXAMPLES)
    .action(check);
  addShortHelp(command, USUAL_FLAGS);
}

function addLevel(setting: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const [rule = '', level = ''] = setting.split('=').map((part) => part.trim());
  return { ...earlier, [rule]: level };
}

async function check(urls: string[], flags: CheckFlags, command: Command): Promise<void> {
  const { seedFiles = [], json, quiet, verbose = false, ...options } = flags;
  if (urls.length + seedFiles.length === 0)
    throw usageError('Give a URL to check, as in "render-crawl check localhost:4173".');
  const seeds = await gatherSeeds(urls, seedFiles, command);

  const frontEnd = commandLine(command);
  const { createCheckJob } = await import('../job/create-check-job.ts');
  const { checkSelectors } = await import('../job/check-selectors.ts');
  const job = createCheckJob({ ...options, seeds }, frontEnd);
  await checkSelectors(job.crawl, frontEnd, job.requirements);
  const files = { ...job.reports, baseline: job.baseline?.update ? job.baseline.file : undefined };
  for (const [name, file] of Object.entries(files)) if (file !== undefined) assertWritableFile(file, `--${name}`);

  const { runCheck } = await import('../run/check.ts');
  const whenInterrupted = 'Interrupted. No report was written.';
  const report = await supervise({ quiet, verbose, whenInterrupted }, (controls) => runCheck(job, controls));

  const { result } = report;
  const { formatCheckSummary } = await import('../check/reports/summary.ts');
  if (json) printResult(formatJson(result));
  else if (result.problem === undefined)
    printResult(formatCheckSummary(result, { verbose, palette: paletteFor(process.stdout) }));
  if (result.problem !== undefined) printNotice('error', result.problem);

  const { writeReports } = await import('../check/reports/write-reports.ts');
  await writeReports(report, job);
  if (report.baseline && !quiet) printNotice('info', `The baseline ${files.baseline} has been written.`);
  if (process.env.GITHUB_ACTIONS === 'true') await tellGitHub(result, json ? process.stderr : process.stdout);
  process.exitCode = EXIT_CODES[result.status];
}

/** The runner reads its commands from both streams, so they can keep out of the way of JSON. */
async function tellGitHub(result: CheckResult, output: NodeJS.WriteStream): Promise<void> {
  const { formatAnnotations, formatStepSummary } = await import('../check/reports/github.ts');
  const { appendFile } = await import('node:fs/promises');
  output.write(formatAnnotations(result));
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  await appendFile(file, formatStepSummary(result)).catch(() => {
    printNotice('warning', 'The step summary could not be written to GITHUB_STEP_SUMMARY.');
  });
}
