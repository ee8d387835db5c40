import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliClient } from '../store/meili-client.ts';
import { ignoreMissingIndex, MeiliError } from '../store/meili-error.ts';

/** Finds out before the crawl whatever would stop its publishing, and changes nothing. */
export async function checkAccess(meili: MeiliClient, { dryRun }: { dryRun: boolean }): Promise<void> {
  await meili.greet();
  const existing = await meili.ask('indexes.get', (index) => index.getRawInfo()).catch(ignoreMissingIndex);
  if (existing?.primaryKey && existing.primaryKey !== 'id') {
    throw new RenderCrawlError(
      'index',
      `${meili.name} has the primary key "${existing.primaryKey}", and render-crawl needs "id". Name another with --index.`,
    );
  }
  await meili.ask('documents.get', (index) => index.getDocuments({ limit: 0 })).catch(ignoreMissingIndex);
  await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (!dryRun) await checkWriteAccess(meili, existing === undefined);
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
