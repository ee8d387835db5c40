import type { Command } from 'commander';
import type { CrawlOptions } from '../job/options.ts';
import { formatExplanation } from '../report/explanation.ts';
import { formatJson } from '../report/json.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import * as shared from './shared-flags.ts';
import { supervise } from './supervise.ts';
import { paletteFor, printResult } from './terminal.ts';

type ExplainFlags = Partial<CrawlOptions> & { json?: boolean; verbose?: boolean; envFile?: string };

const EXAMPLES = `
Examples:
  render-crawl explain https://example.com/docs/install
  render-crawl explain example.com/pricing --seed example.com/docs/`;

export function defineExplain(command: Command): void {
  addFlags(command, {
    Bounds: [
      new Flag('--seed <url>', "a seed of the crawl; repeatable (default: the URL's origin)")
        .sets('seeds')
        .repeatable(),
      ...shared.SCOPE_FLAGS,
    ],
    Politeness: shared.POLITENESS_FLAGS,
    Reading: shared.READING_FLAGS,
    Access: shared.ACCESS_FLAGS,
    'State and output': [
      shared.SITE_FLAG,
      shared.DATA_DIR_FLAG,
      shared.ENV_FILE_FLAG,
      shared.JSON_FLAG,
      new Flag('-v, --verbose', 'print the text and the links in full'),
    ],
  })
    .summary('say why a URL is in the index or out of it')
    .description('Say why a URL is in the index or out of it: its gates, its load, its text and its links.')
    .argument('<url>')
    .addHelpText('after', EXAMPLES)
    .action(explain);
}

async function explain(input: string, flags: ExplainFlags, command: Command): Promise<void> {
  const { json, verbose = false, envFile: _, ...options } = flags;
  const frontEnd = commandLine(command);
  const { createExplainJob } = await import('../job/create-explain-job.ts');
  const { checkSelectors } = await import('../job/check-selectors.ts');
  const { job, url } = createExplainJob({ ...options, url: input, meili: false }, frontEnd);
  await checkSelectors(job, frontEnd);

  const { explainUrl } = await import('../run/explain.ts');
  const view = { quiet: true, whenInterrupted: 'Interrupted.' };
  const result = await supervise(view, (controls) => explainUrl(job, url, controls));
  printResult(json ? formatJson(result) : formatExplanation(result, { verbose, palette: paletteFor(process.stdout) }));
}
