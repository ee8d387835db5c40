import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 25;

/** Calls `work` for each item, and lets the event loop turn now and then: only so can Ctrl-C arrive and abort `signal`. */
export async function forEachInSlices<Item>(
  items: Iterable<Item>,
  signal: AbortSignal,
  work: (item: Item) => void,
): Promise<void> {
  let endsAt = performance.now() + SLICE_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < endsAt) continue;
    await nextTurn();
    signal.throwIfAborted();
    endsAt = performance.now() + SLICE_MS;
  }
  await nextTurn();
  signal.throwIfAborted();
}
