import type { ExportedPage, PageSet } from '../../model/article.ts';
import type { Changed } from '../../model/result.ts';
import { sha256 } from '../../runtime/sha256.ts';
import type { Delivered, DeliveredPage } from '../../store/delivered.ts';
import type { Receiver } from './receiver.ts';

/** Common servers accept a body of at least 1 MiB. A larger page is posted alone. */
const BATCH_BYTES = 1_000_000;

export interface Posting {
  pipeline: string;
  receiver: Receiver;
  batchSize: number;
  ledger: Delivered;
  /** The ledger's entries for the pages that this job may update or remove. */
  held: DeliveredPage[];
  pages: PageSet;
  recordOf: (page: ExportedPage) => object;
  signal: AbortSignal;
}

interface Change {
  page: DeliveredPage;
  isRemoval: boolean;
  json: string;
}

/** Posts what differs from what the receiver has confirmed, so a run makes up for any that failed before it. */
export async function postChanges(posting: Posting): Promise<Changed> {
  const { pipeline, receiver, ledger, pages, signal } = posting;
  const counts = { written: 0, removed: 0 };
  for (const batch of batches(changes(posting), posting.batchSize)) {
    const [written, removed] = [
      batch.filter(({ isRemoval }) => !isRemoval),
      batch.filter(({ isRemoval }) => isRemoval),
    ];
    // Mark the batch as unconfirmed first: the request may arrive although its answer is lost.
    await ledger.record(batch.map(({ page }) => ({ ...page, hash: '' })));
    const body = `{"pipeline":${JSON.stringify(pipeline)},"pages":${listOf(written)},"removed":${listOf(removed)}}`;
    await receiver.post(body, signal);
    await ledger.record(
      written.map(({ page }) => page),
      removed.map(({ page }) => page),
    );
    counts.written += written.length;
    counts.removed += removed.length;
  }
  return { ...counts, unchanged: pages.urls.length - counts.written };
}

function* changes({ held, pages, recordOf }: Posting): Generator<Change> {
  const unseen = new Map(held.map((page) => [page.id, page]));
  for (const url of pages.urls) {
    const page = pages.page(url);
    const { id, site } = page;
    const json = JSON.stringify(recordOf(page));
    const hash = sha256(json);
    if (unseen.get(id)?.hash !== hash) yield { page: { id, site, url, hash }, isRemoval: false, json };
    unseen.delete(id);
  }
  for (const page of unseen.values()) {
    yield { page, isRemoval: true, json: JSON.stringify({ id: page.id, site: page.site, url: page.url }) };
  }
}

function* batches(all: Iterable<Change>, size: number): Generator<Change[]> {
  let batch: Change[] = [];
  let bytes = 0;
  for (const change of all) {
    const more = Buffer.byteLength(change.json);
    if (batch.length >= size || (batch.length > 0 && bytes + more > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(change);
    bytes += more;
  }
  if (batch.length > 0) yield batch;
}

function listOf(batch: Change[]): string {
  return `[${batch.map(({ json }) => json).join(',')}]`;
}
