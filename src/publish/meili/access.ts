import type { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex, MeiliError } from '../../meili/error.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Publishing } from '../../model/job.ts';
import type { PrimaryKey } from './layout.ts';
import { holdsOwnRecords } from './listing.ts';

export type Intent = Pick<Publishing, 'dryRun' | 'format' | 'expect'>;

/** Finds out before the crawl whatever would stop its publishing, and changes nothing. Gives the index's primary key. */
export async function checkAccess(
  meili: MeiliClient,
  { dryRun, format, expect }: Intent,
): Promise<PrimaryKey | undefined> {
  await meili.greet();
  const existing = await meili.ask('indexes.get', (index) => index.getRawInfo()).catch(ignoreMissingIndex);
  const primaryKey = existing?.primaryKey ?? undefined;
  if (primaryKey !== undefined && primaryKey !== 'id' && primaryKey !== 'objectID') {
    throw new RenderCrawlError(
      'index',
      `${meili.name} has the primary key "${primaryKey}", and render-crawl needs "id". Name another with --index.`,
    );
  }
  await meili.ask('documents.get', (index) => index.getDocuments({ limit: 0 })).catch(ignoreMissingIndex);
  await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (primaryKey === 'objectID' && format !== 'docsearch' && !(await holdsOwnRecords(meili))) {
    throw new RenderCrawlError(
      'index',
      `${meili.name} has the primary key "objectID", as docs-scraper's have. Take it over with --format docsearch, or name another with --index.`,
    );
  }
  if (dryRun) return primaryKey;
  await checkWriteAccess(meili, existing === undefined);
  if (expect?.length) await meili.ask('search', (index) => index.search('', { limit: 0 })).catch(ignoreMissingIndex);
  return primaryKey;
}

/**
 * A key cannot read its own rights, and a real write would leave a task. So each request here is invalid on purpose:
 * the answer is 403 if the key lacks the action, and 400 if it has it.
 */
async function checkWriteAccess(meili: MeiliClient, mustCreate: boolean): Promise<void> {
  await meili.ask('tasks.get', ({ uid }, server) => server.tasks.getTasks({ indexUids: [uid], limit: 1 }));
  await meili
    .ask('documents.add', (index) => index.addDocumentsFromString('', 'application/json'))
    .catch(ignoreInvalid);
  await meili.ask('documents.delete', (index) => index.deleteDocuments({ filter: '(' })).catch(ignoreInvalid);
  await meili.ask('settings.update', (index) => index.updateSettings({ rankingRules: ['?'] })).catch(ignoreInvalid);
  if (mustCreate) await meili.ask('indexes.create', (_, server) => server.createIndex('?')).catch(ignoreInvalid);
}

function ignoreInvalid(error: unknown): void {
  if (!(error instanceof MeiliError && error.fault.status === 400)) ignoreMissingIndex(error);
}
