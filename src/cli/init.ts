import { Command } from 'commander';
import { usageError } from '../job/usage-error.ts';
import { Flag } from './flag.ts';
import { defineRun } from './run.ts';
import { canAsk, isInteractive } from './terminal.ts';

export function defineInit(command: Command): void {
  command
    .summary('write a manifest by answering a few questions')
    .description('Ask what to crawl and where the pages go, write a manifest, and offer to run it.')
    .addOption(new Flag('--run', 'run the manifest without asking'))
    .addOption(new Flag('--no-run', 'only write the manifest'))
    .action(init);
}

/** For a bare `render-crawl`. A build server may have a terminal with nobody at it. */
export async function offerWizard(): Promise<boolean> {
  if (!canAsk() || !isInteractive(process.stdout) || process.env.CI) return false;
  await init({});
  return true;
}

async function init({ run }: { run?: boolean }): Promise<void> {
  if (!canAsk()) {
    throw usageError(
      'The wizard needs a terminal; without one, use "render-crawl <url>" or "render-crawl run job.yml".',
    );
  }
  const { runWizard } = await import('./wizard/run-wizard.ts');
  const file = await runWizard({ input: process.stdin, output: process.stderr, env: process.env, folder: '.', run });
  if (file === undefined) return;

  const command = new Command('run').exitOverride();
  defineRun(command);
  await command.parseAsync(['--', file], { from: 'user' });
}
