import type { Command } from 'commander';
import { databaseUrl } from '../../job/database-url.ts';
import { formatCount } from '../../model/count.ts';
import { formatChanged } from '../../report/deliveries.ts';
import { inert } from '../../report/inert.ts';
import { addFlags, commandLine, Flag } from '../flag.ts';
import { DATABASE_URL_FLAG } from '../shared-flags.ts';
import { printResult } from '../terminal.ts';
import { exportStored, SOURCE_FLAGS, type SourceFlags } from './source.ts';

type PostgresFlags = SourceFlags & { databaseUrl?: string; forcePrune?: boolean };

export function definePostgres(command: Command): void {
  const forcePrune = new Flag('--force-prune', "allow removing many pages that another machine's crawl wrote");
  addFlags(command, { Export: [DATABASE_URL_FLAG, forcePrune, ...SOURCE_FLAGS] })
    .description('the tables urls, crawled_pages, links and domain_stats')
    .action(exportPostgres);
}

async function exportPostgres({ forcePrune = false, ...flags }: PostgresFlags, command: Command): Promise<void> {
  const url = databaseUrl(flags.databaseUrl, commandLine(command));
  const { writePostgres } = await import('../../export/postgres/write-postgres.ts');
  await exportStored(flags, async (source) => {
    const { destination, ...changed } = await writePostgres({ ...source, url, forcePrune });
    const pages = formatCount(source.pages.urls.length, 'page');
    printResult(`Exported ${pages} to ${inert(destination)}${formatChanged(changed)}`);
  });
}
