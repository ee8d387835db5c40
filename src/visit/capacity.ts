import { availableParallelism, freemem, loadavg } from 'node:os';

/** A tab waits for the network about two thirds of its time. */
const TABS_PER_CORE = 3;
const TAB_BYTES = 200 * 2 ** 20;

/** Plain requests cost next to nothing here; this spares the server. */
export const PLAIN_REQUESTS = 32;

/** As many tabs as the idle cores and the free memory can feed. */
export function defaultTabs(): number {
  const cores = availableParallelism();
  // The load average lags by a minute, so it never takes away more than half.
  const idleCores = Math.max(cores / 2, cores - Math.floor(loadavg()[0] ?? 0));
  const wanted = Math.min(idleCores * TABS_PER_CORE, freemem() / TAB_BYTES, 24);
  return Math.max(Math.min(4, cores * 2), Math.floor(wanted));
}
