import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { CrawlOptions } from '../job/options.ts';
import { RenderCrawlError } from '../model/errors.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { interruptible } from './interruption.ts';
import * as shared from './shared-flags.ts';
import { printNotice, printResult } from './terminal.ts';
import { assertWritableFile } from './writable-file.ts';

type LoginFlags = Partial<CrawlOptions> & { output?: string };

const DEFAULT_OUTPUT = 'session.json';
const BORROWED = ['--header', '--basic-auth', '--trust-origin', '--insecure', '--proxy', '--browser-path'];

const EXAMPLES = `
Examples:
  render-crawl login https://staging.example.com
  render-crawl check https://staging.example.com --storage-state ${DEFAULT_OUTPUT}`;

export function defineLogin(command: Command): void {
  const flags = [...shared.ACCESS_FLAGS, ...shared.POLITENESS_FLAGS, ...shared.READING_FLAGS];
  addFlags(command, {
    Output: [new Flag('-o, --output <file>', `where to save the session (default: ${DEFAULT_OUTPUT})`)],
    Access: flags.filter(({ long = '' }) => BORROWED.includes(long)),
  })
    .summary('sign in by hand and save the session')
    .description('Open a window to sign in by hand, and save the session for --storage-state.')
    .argument('<url>')
    .addHelpText('after', EXAMPLES)
    .action(login);
}

async function login(
  url: string,
  { output = DEFAULT_OUTPUT, ...options }: LoginFlags,
  command: Command,
): Promise<void> {
  const frontEnd = commandLine(command);
  // That variable may name the very file that is yet to be written.
  const env = { ...frontEnd.env, RENDER_CRAWL_STORAGE_STATE: undefined };
  const { createJob } = await import('../job/create-job.ts');
  const job = createJob({ ...options, seeds: [url], meili: false, headed: true }, { ...frontEnd, env });
  assertWritableFile(output, '--output');

  const { signInByHand } = await import('../visit/browser/sign-in-by-hand.ts');
  const onNotice = (message: string): void => printNotice('warning', message);
  // Sign-in hosts turn crawlers away, so the browser keeps its own user agent.
  const settings = { ...job, userAgent: '' };
  const session = await interruptible('Interrupted. Nothing was saved.', (signal) =>
    signInByHand(job.seeds[0] ?? url, settings, { signal, onNotice, confirm }),
  );
  if (session.cookies.length === 0 && session.origins.length === 0) {
    throw new RenderCrawlError('login', 'The site left no cookie and nothing in storage, so nothing was saved.');
  }

  writePrivately(output, `${JSON.stringify(session, undefined, 2)}\n`);
  printResult(`Saved the session to ${output}. Pass it with --storage-state, and keep it out of version control.`);
}

function confirm(): Promise<unknown> {
  printNotice('info', 'Sign in in the window. Then press Enter here, or close the window.');
  return new Promise((resolve) => process.stdin.once('data', resolve));
}

/** Writing in place would keep the permissions of a file that is there already. */
function writePrivately(file: string, text: string): void {
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, text, { mode: 0o600, flag: 'wx' });
  renameSync(draft, file);
}
