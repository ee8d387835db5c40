import { transaction } from '../store/database.ts';
import type { PublishedStore } from '../store/published-store.ts';
import type { Target } from './target.ts';

/** `alongside` runs in the plan's transaction, for state that must change together with the documents. */
export function embeddedTarget(store: PublishedStore, alongside?: () => void): Target {
  return {
    name: 'the embedded index',
    async list(sites) {
      return store.summaries(sites).map((summary) => ({ ...summary, recordIds: [summary.id] }));
    },
    async apply(plan, documentOf, signal) {
      signal.throwIfAborted();
      transaction(store.db, () => {
        for (const id of plan.write) store.put(documentOf(id));
        for (const { id } of plan.remove) store.remove(id);
        alongside?.();
      });
    },
  };
}
