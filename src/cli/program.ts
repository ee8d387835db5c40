import { Command } from 'commander';
import { usageError } from '../job/usage-error.ts';
import { VERSION } from '../runtime/version.ts';
import { defineCheck } from './check.ts';
import { defineClear } from './clear.ts';
import { defineCrawl } from './crawl.ts';
import { defineExplain } from './explain.ts';
import { defineExport } from './export.ts';
import { defineInit, offerWizard } from './init.ts';
import { defineLogin } from './login.ts';
import { defineReport } from './report.ts';
import { defineRun } from './run.ts';
import { defineSearch } from './search.ts';
import { defineServe } from './serve.ts';
import { defineWorker } from './worker.ts';

export function createProgram(): Command {
  // Commands inherit these settings, so they come first. Every error is printed in one place, by `reportFailure`.
  const program = new Command('render-crawl')
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .enablePositionalOptions()
    .helpOption('-h, --help', 'show this help');

  defineCheck(program.command('check'));
  defineSearch(program.command('search'));
  defineExplain(program.command('explain'));
  defineServe(program.command('serve'));
  defineReport(program.command('report'));
  defineExport(program.command('export'));
  defineInit(program.command('init'));
  defineRun(program.command('run'));
  defineLogin(program.command('login'));
  defineWorker(program.command('worker'));
  defineClear(program.command('clear'));
  defineCrawl(program, offerWizard);

  return program
    .version(VERSION, '--version', 'show the version')
    .helpCommand('help [command]', 'show the help of a command')
    .hook('preSubcommand', refuseEarlyFlags);
}

/** Commander would hand such a flag to the crawl, and the command would run without it. */
function refuseEarlyFlags(program: Command, command: Command): void {
  const early = program.options.find((option) => program.getOptionValueSource(option.attributeName()) === 'cli');
  if (early) throw usageError(`Put ${early.long} after the command: render-crawl ${command.name()} ${early.long} …`);
}
