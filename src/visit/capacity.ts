import { availableParallelism, freemem, loadavg } from 'node:os';
import type { Capacity } from '../model/visit.ts';

/** A tab spends most of its time waiting for the network. */
const TABS_PER_CORE = { idle: 4, busy: 3 };
const TAB_BYTES = 200 * 2 ** 20;
const TABS = { fewest: 2, most: 24 };

/** Plain requests cost next to nothing here; this spares the server. */
export const PLAIN_REQUESTS = 32;

let tabs: number | undefined;

/** As many tabs as the cores and the free memory can feed. It is decided once, before our own load counts. */
export function defaultTabs(): number {
  const cores = availableParallelism();
  const busyCores = Math.min(cores, Math.floor(loadavg()[0] ?? 0));
  const byCores = (cores - busyCores) * TABS_PER_CORE.idle + busyCores * TABS_PER_CORE.busy;
  // macOS counts its caches as used, and so would always seem to be out of memory.
  const byMemory = process.platform === 'darwin' ? byCores : freemem() / TAB_BYTES;
  tabs ??= Math.max(TABS.fewest, Math.floor(Math.min(byCores, byMemory, TABS.most)));
  return tabs;
}

export function localCapacity(): Capacity {
  return { tabs: defaultTabs(), requests: PLAIN_REQUESTS };
}
