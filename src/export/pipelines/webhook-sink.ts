import type { WebhookAction } from '../../model/pipeline.ts';
import { assertFewRemovals } from '../../publish/plan/mass-loss.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { Delivered } from '../../store/delivered.ts';
import { postChanges } from '../webhook/post-changes.ts';
import { Receiver } from '../webhook/receiver.ts';
import { recordOf } from './extractors.ts';
import type { Sink, SinkContext } from './sink.ts';

export async function openWebhook(action: WebhookAction, { job, pipeline, signal }: SinkContext): Promise<Sink> {
  const receiver = new Receiver(action, job);
  await receiver.check(signal);
  return {
    destination: receiver.name,
    async deliver({ published, sites, pages, leftOut, covers }) {
      const ledger = new Delivered(published.db, sha256(JSON.stringify([pipeline.name, action.url])));
      const held = ledger.pages(sites).filter(({ url }) => covers(url));
      const dropped = held.filter(({ url, hash }) => hash !== '' && leftOut.has(url));
      if (!job.forcePrune) assertFewRemovals(dropped.length, held.length, receiver.name);

      return postChanges({
        pipeline: pipeline.name,
        receiver,
        batchSize: action.batchSize,
        ledger,
        held,
        pages,
        recordOf: (page) => recordOf(page, pipeline.steps),
        signal,
      }).finally(() => receiver.close());
    },
  };
}
