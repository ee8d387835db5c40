import type { EnqueuedTask, Settings } from 'meilisearch';
import type { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex, isCutOff, MeiliError } from '../../meili/error.ts';
import type { CrawlState } from '../../model/crawl-state.ts';
import type { ComposedDocument } from '../../model/document.ts';
import type { SearchHints, Synonyms } from '../../model/search-hints.ts';
import { type Annotations, annotationsOf } from './annotations.ts';
import { withoutVectors } from './embedders.ts';
import type { Layout } from './layout.ts';
import { OPTIONAL_TEXTS } from './settings.ts';

/** Larger batches only cost memory, since the server merges those that wait. */
const BATCH_BYTES = 4 * 1024 * 1024;
const UPDATES_PER_BATCH = 200;

/** Sends documents in batches, each after the index and the settings that it needs. */
export class MeiliWriter {
  readonly #meili: MeiliClient;
  readonly #layout: Layout;
  readonly #needs = { facets: new Set<string>(), hasParts: false, texts: new Set<string>() };
  readonly #synonyms: Synonyms | undefined;
  /** The ids of the records that the index has already. */
  readonly #held: ReadonlySet<string>;
  readonly #tasks: EnqueuedTask[] = [];
  #index?: { settings: Settings; isEmpty: boolean };
  /** Records, as JSON. */
  #batch: string[] = [];
  #batchBytes = 0;
  #limitBytes = BATCH_BYTES;

  constructor(
    meili: MeiliClient,
    layout: Layout,
    { synonyms, held }: { synonyms?: Synonyms; held: ReadonlySet<string> },
  ) {
    this.#held = held;
    this.#synonyms = synonyms;
    this.#meili = meili;
    this.#layout = layout;
  }

  /** Returns the ids of the document's records. */
  async add(document: ComposedDocument, crawlState: CrawlState | undefined, hints?: SearchHints): Promise<string[]> {
    const records = this.#layout.recordsOf(document).map((record, part) => ({
      ...record,
      ...annotationsOf(record.url, crawlState?.isPublic === true, hints),
      ...(part === 0 && { crawlState }),
    }));
    for (const name of this.#layout.facetsOf(document)) this.#needs.facets.add(name);
    this.#needs.hasParts ||= records.length > 1;
    if (document.secondary !== undefined) this.#needs.texts.add(OPTIONAL_TEXTS.secondary);
    if (records.some((record) => 'segmented' in record)) this.#needs.texts.add(OPTIONAL_TEXTS.segmented);
    if (hints?.linkTexts) this.#needs.texts.add(OPTIONAL_TEXTS.linkTexts);
    return this.addRecords(records);
  }

  /** Changes only the fields that each update names. */
  async update(updates: Partial<Annotations>[]): Promise<void> {
    if (updates.some(({ hints }) => hints?.linkTexts)) this.#needs.texts.add(OPTIONAL_TEXTS.linkTexts);
    if (updates.some(({ distinctKey }) => distinctKey)) await this.addMissingSettings();
    const tasks: EnqueuedTask[] = [];
    for (let start = 0; start < updates.length; start += UPDATES_PER_BATCH) {
      const batch = updates.slice(start, start + UPDATES_PER_BATCH);
      tasks.push(await this.#meili.ask('documents.add', (index) => index.updateDocuments(batch)));
    }
    for (const task of tasks) await this.#meili.confirm('documents.add', task);
  }

  async addRecords(records: { id: string }[]): Promise<string[]> {
    for (const record of records) {
      this.#index ??= await this.#openIndex();
      const json = JSON.stringify(
        this.#held.has(record.id) ? record : { ...record, ...withoutVectors(this.#index.settings) },
      );
      const bytes = Buffer.byteLength(json) + 1;
      if (this.#batchBytes + bytes > this.#limitBytes) await this.#flush();
      this.#batch.push(json);
      this.#batchBytes += bytes;
    }
    return records.map(({ id }) => id);
  }

  /** Resolves once every record is in the index. Waiting only now lets the server index many batches as one. */
  async finish(): Promise<void> {
    await this.#flush();
    for (const task of this.#tasks) await this.#meili.confirm('documents.add', task);
  }

  async #flush(): Promise<void> {
    if (this.#batch.length === 0) return;
    await this.addMissingSettings();
    await this.#send(this.#batch);
    this.#batch = [];
    this.#batchBytes = 0;
  }

  async #send(records: string[]): Promise<void> {
    const body = `[${records.join(',')}]`;
    try {
      this.#tasks.push(
        await this.#meili.ask('documents.add', (index) =>
          index.addDocumentsFromString(body, 'application/json', { primaryKey: this.#layout.primaryKey }),
        ),
      );
    } catch (error) {
      if (records.length === 1 || !mayBeTooLarge(error)) throw error;
      this.#limitBytes = Math.min(this.#limitBytes, Buffer.byteLength(body) / 2);
      const middle = Math.ceil(records.length / 2);
      await this.#send(records.slice(0, middle));
      await this.#send(records.slice(middle));
    }
  }

  async addMissingSettings(): Promise<void> {
    this.#index ??= await this.#openIndex();
    const missing = this.#layout.missingSettings(
      this.#index.settings,
      { ...this.#needs, synonyms: this.#synonyms },
      this.#index.isEmpty,
    );
    if (Object.keys(missing).length === 0) return;
    await this.#meili.perform('settings.update', (index) => index.updateSettings(missing));
    Object.assign(this.#index.settings, missing);
  }

  async #openIndex(): Promise<{ settings: Settings; isEmpty: boolean }> {
    const listing = await this.#meili
      .ask('documents.get', (index) => index.getDocuments({ limit: 0 }))
      .catch(ignoreMissingIndex);
    if (!listing) await this.#createIndex();
    return {
      settings: await this.#meili.ask('settings.get', (index) => index.getSettings()),
      isEmpty: !listing?.total,
    };
  }

  async #createIndex(): Promise<void> {
    const { primaryKey } = this.#layout;
    try {
      await this.#meili.perform('indexes.create', ({ uid }, server) => server.createIndex(uid, { primaryKey }));
    } catch (error) {
      // Another site's run may have been quicker.
      if (!(error instanceof MeiliError && error.fault.code === 'index_already_exists')) throw error;
    }
  }
}

/** A server may hang up on a body that is too large before its 413 can be read. */
function mayBeTooLarge(error: unknown): boolean {
  return error instanceof MeiliError && (error.fault.status === 413 || isCutOff(error.fault));
}
