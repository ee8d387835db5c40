import { CommanderError } from 'commander';
import { type ErrorCode, RenderCrawlError } from '../model/errors.ts';
import type { CrawlResult } from '../model/result.ts';
import { Interruption } from './interruption.ts';
import { printNotice } from './terminal.ts';

export const EXIT_CODES: Record<CrawlResult['status'] | ErrorCode | 'unexpected', number> = {
  published: 0,
  'dry-run': 0,
  refused: 1,
  locked: 1,
  usage: 2,
  'nothing-indexed': 3,
  browser: 3,
  workers: 3,
  login: 3,
  store: 3,
  index: 3,
  delivery: 3,
  unexpected: 3,
};

/** Says what ended the command and returns its exit code. Only a fault in this program shows a stack. */
export function reportFailure(error: unknown): number {
  if (error instanceof Interruption) {
    printNotice('info', error.message);
    return error.exitCode;
  }
  if (error instanceof RenderCrawlError) {
    printNotice('error', error.message);
    return EXIT_CODES[error.code];
  }
  if (error instanceof CommanderError) {
    // Commander ends `--help` and `--version` by throwing, too.
    if (error.exitCode === 0) return 0;
    if (error.code !== 'commander.help') printNotice('error', asSentence(error.message));
    return EXIT_CODES.usage;
  }
  printNotice(
    'error',
    `render-crawl has a bug; please report it.\n${error instanceof Error ? error.stack : String(error)}`,
  );
  return EXIT_CODES.unexpected;
}

function asSentence(commanderMessage: string): string {
  const [problem = '', suggestion] = commanderMessage.replace(/^error: /, '').split('\n');
  // The value of a mistyped `--flag=value` may be a secret.
  const told = problem.replace(/^(unknown option '(?:--[^=']*|-.)).*/, "$1'").replace(/\.$/, '');
  const advice = suggestion?.replace(/^\(D(.*)\)$/, 'd$1');
  return `${told.charAt(0).toUpperCase()}${told.slice(1)}; ${advice?.startsWith('did') ? advice : 'see --help.'}`;
}
