import { resolve } from 'node:path';
import type { Command } from 'commander';
import { databaseUrl } from '../job/database-url.ts';
import { DEFAULTS } from '../job/defaults.ts';
import { quote, usageError } from '../job/usage-error.ts';
import type { Clearable } from '../model/clearable.ts';
import { formatCount } from '../model/count.ts';
import { inert } from '../report/inert.ts';
import { formatJson } from '../report/json.ts';
import { indent } from '../report/lists.ts';
import { EXIT_CODES } from './exit-code.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { DATA_DIR_FLAG, DATABASE_URL_FLAG, ENV_FILE_FLAG, JSON_FLAG, MEILI_FLAGS } from './shared-flags.ts';
import { canAsk, printNotice, printResult } from './terminal.ts';

interface ClearFlags {
  site?: string;
  dataDir?: string;
  yes?: boolean;
  json?: boolean;
  postgres?: boolean;
  databaseUrl?: string;
  meilisearch?: boolean;
  meiliUrl?: string;
  meiliKey?: string;
  index?: string;
}

const EXAMPLES = `
Examples:
  render-crawl clear
  render-crawl clear --site https://docs.example.com --meilisearch
  render-crawl clear --postgres --env-file .env --yes`;

export function defineClear(command: Command): void {
  addFlags(command, {
    Clear: [
      new Flag('--site <name>', 'forget only this site'),
      new Flag('-y, --yes', 'do not ask first'),
      DATA_DIR_FLAG,
      ENV_FILE_FLAG,
      JSON_FLAG,
    ],
    PostgreSQL: [new Flag('--postgres', "also delete render-crawl's rows"), DATABASE_URL_FLAG],
    Meilisearch: [
      new Flag('--meilisearch', "also delete render-crawl's documents"),
      ...MEILI_FLAGS.filter(({ negate }) => !negate),
      // A script may give every command the same flags.
      new Flag('--no-meili').conflicts('meilisearch').hideHelp(),
    ],
  })
    .summary('forget stored crawls')
    .description('Forget stored crawls, and if asked what they left in PostgreSQL or Meilisearch.')
    .addHelpText('after', EXAMPLES)
    .action(clear);
}

async function clear(flags: ClearFlags, command: Command): Promise<void> {
  const { site, dataDir = DEFAULTS.dataDir } = flags;
  refuseIdleFlags(flags);
  // An origin is often pasted with its slash.
  const isChosen = site === undefined ? undefined : (name: string): boolean => [name, `${name}/`].includes(site);

  const { surveyStore } = await import('../store/clear-store.ts');
  const store = surveyStore(resolve(dataDir), isChosen);
  const surveyed = [...(await surveyRemotes(flags, command, isChosen)), store];
  const places = surveyed.filter(({ sites, others = [] }) => sites.length + others.length > 0);
  const nowhere = surveyed.map(({ name }) => name).join(' or ');
  if (places.length === 0 && site !== undefined) throw usageError(`There is no site ${quote(site)} in ${nowhere}.`);

  if (places.length > 0) {
    if (!flags.yes && !(await confirm(places))) {
      printNotice('info', 'Nothing was removed.');
      process.exitCode = EXIT_CODES.refused;
      return;
    }
    const lock = store.lock();
    try {
      for (const place of places) await place.clear();
    } finally {
      lock.release();
    }
  }
  if (flags.json) printResult(formatJson({ cleared: places }));
  else printResult(formatCleared('Removed from', places) || `There is nothing to clear in ${nowhere}.`);
}

/** A server's address alone does not ask to clear it. It is refused, or the user would think the server cleared. */
function refuseIdleFlags(flags: ClearFlags): void {
  if (!flags.postgres && flags.databaseUrl !== undefined) {
    throw usageError('To delete rows from that database, add --postgres.');
  }
  if (!flags.meilisearch && (flags.meiliUrl ?? flags.meiliKey ?? flags.index) !== undefined) {
    throw usageError('To delete documents from that index, add --meilisearch.');
  }
}

async function surveyRemotes(
  flags: ClearFlags,
  command: Command,
  isChosen: (site: string) => boolean = () => true,
): Promise<Clearable[]> {
  const frontEnd = commandLine(command);
  const remotes: Clearable[] = [];
  if (flags.postgres) {
    const { surveyPostgres } = await import('../export/postgres/clear-postgres.ts');
    remotes.push(await surveyPostgres(databaseUrl(flags.databaseUrl, frontEnd), isChosen));
  }
  if (flags.meilisearch) {
    const { createSearch } = await import('../job/create-search.ts');
    const { surveyMeili } = await import('../publish/meili/clear.ts');
    const { meiliUrl, meiliKey, index } = flags;
    const { meili } = createSearch({ query: '', meiliUrl, meiliKey, index }, frontEnd);
    if (meili) remotes.push(await surveyMeili({ ...meili, optional: false }, isChosen));
  }
  return remotes;
}

async function confirm(places: Clearable[]): Promise<boolean> {
  process.stderr.write(`${formatCleared('To remove from', places)}\n`);
  if (!canAsk()) {
    throw usageError('There is no terminal to ask at, so nothing was removed. To go ahead, add --yes.');
  }
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message: 'Remove all this?', initialValue: false, output: process.stderr })) === true;
}

/** `heading` is followed by each place's name, as in "Removed from". */
function formatCleared(heading: string, places: Clearable[]): string {
  return places
    .flatMap(({ name, sites, others = [] }) => [
      `${heading} ${inert(name)}:`,
      ...indent([
        ...sites.map(({ site, pages }) => `${inert(site)} (${formatCount(pages, 'page')})`).sort(),
        ...others,
      ]),
    ])
    .join('\n');
}
