import type { CrawlState } from '../../model/crawl-state.ts';
import { forEachInSlices } from '../../runtime/time-slices.ts';
import { asyncTransaction } from '../../store/database.ts';
import type { PublishedStore } from '../../store/published-store.ts';
import { titleHash } from '../plan/comparison.ts';
import { shinglesOf, sketchOf } from '../plan/sketch.ts';
import type { Target } from '../target.ts';

export function embeddedTarget(store: PublishedStore): Target {
  function stateFromText(id: string): CrawlState {
    const { title = '', content = '' } = store.document(id) ?? {};
    return { sketch: sketchOf(shinglesOf(content)), title: titleHash(title) };
  }

  return {
    name: 'the embedded index',
    async list(sites) {
      return store.summaries(sites).map((summary) => ({
        ...summary,
        recordIds: [summary.id],
        state: store.crawlState(summary.id) ?? stateFromText(summary.id),
      }));
    },
    apply: (plan, documentOf, signal, { alongside, hints } = {}) =>
      asyncTransaction(store.db, signal, async () => {
        await forEachInSlices(plan.write, signal, (id) => {
          store.put(documentOf(id));
          alongside?.afterDocument(id);
        });
        await forEachInSlices(plan.states, signal, ([id, state]) => store.putCrawlState(id, state));
        await forEachInSlices(plan.remove, signal, ({ id }) => store.remove(id));
        await forEachInSlices(hints?.byId ?? [], signal, ([id, found]) => {
          if (!hints?.isPartial || !store.hints.has(id)) store.hints.put(id, found);
        });
        await alongside?.afterAll();
      }),
  };
}
