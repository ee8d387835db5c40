import type { Settings } from 'meilisearch';
import type { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex, MeiliError } from '../../meili/error.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Publishing } from '../../model/job.ts';
import { checkEmbedders } from './embedders.ts';
import type { PrimaryKey } from './layout.ts';
import { holdsOwnRecords } from './listing.ts';

export type Intent = Pick<Publishing, 'dryRun' | 'format' | 'expect'>;

const UNKNOWN_KEY = 'zzzUnknown';

/** Finds out before the crawl whatever would stop its publishing, and changes nothing. Gives the index's primary key. */
export async function checkAccess(
  meili: MeiliClient,
  { dryRun, format, expect }: Intent,
  warn: (message: string) => void,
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
  const settings = await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  checkEmbedders(meili.name, settings ?? {}, warn);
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

/**
 * Those of a config's settings that the server takes. Each is sent before a key that no server knows, so the request is
 * always refused, and the error names the first thing that is wrong with it.
 */
export async function acceptedSettings(
  meili: MeiliClient,
  custom: Record<string, unknown>,
  warn: (message: string) => void,
): Promise<Record<string, unknown>> {
  const accepted: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(custom)) {
    const refusal: unknown = await meili
      .ask('settings.update', (index) => index.updateSettings({ [name]: value, [UNKNOWN_KEY]: 0 } as Settings))
      .catch((error: unknown) => error);
    const isWrong =
      refusal instanceof MeiliError && refusal.fault.status === 400 && !refusal.fault.detail.includes(UNKNOWN_KEY);
    // Meilisearch would take Algolia's `unordered(hierarchy.lvl0)` for the name of a field, and find nothing in it.
    const namesAlgoliasFields = name.endsWith('Attributes') && /ordered\(|hierarchy\w*\./.test(JSON.stringify(value));
    if (isWrong || namesAlgoliasFields)
      warn(`custom_settings.${name} is left out: this Meilisearch does not know it in that form.`);
    else accepted[name] = value;
  }
  return accepted;
}

function ignoreInvalid(error: unknown): void {
  if (!(error instanceof MeiliError && error.fault.status === 400)) ignoreMissingIndex(error);
}
