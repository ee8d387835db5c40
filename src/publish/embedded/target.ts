import type { CrawlState } from '../../model/crawl-state.ts';
import { transaction } from '../../store/database.ts';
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
    async apply(plan, documentOf, signal, alongside) {
      signal.throwIfAborted();
      transaction(store.db, () => {
        for (const id of plan.write) store.put(documentOf(id));
        for (const [id, state] of plan.states) store.putCrawlState(id, state);
        for (const { id } of plan.remove) store.remove(id);
        alongside?.();
      });
    },
  };
}
