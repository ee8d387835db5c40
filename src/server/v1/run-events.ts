import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { JobService } from '../../service/job-service.ts';
import { hasEnded } from '../../service/run-tracker.ts';

/** Proxies close a connection that is silent for long. */
const HEARTBEAT_MS = 15_000;

/** Reads from the store at the client's own pace, so a slow one costs no memory and one that returns misses nothing. */
export function streamRun(context: Context, { store, tracker }: JobService, id: string): Response {
  const lastSeen = Number(context.req.header('last-event-id'));
  let cursor = Number.isSafeInteger(lastSeen) ? lastSeen : 0;
  // Only a 204 keeps an EventSource from connecting again.
  const isOver = hasEnded(tracker.get(id)) && store.entries.after(id, cursor).length === 0;
  if (isOver || context.req.method === 'HEAD') return context.body(null, 204);

  context.header('x-accel-buffering', 'no');
  return streamSSE(context, async (stream) => {
    let wake = (): void => {};
    const onUpdate = (changed: string): unknown => changed === id && wake();
    const heartbeat = setInterval(() => wake(), HEARTBEAT_MS).unref();
    tracker.events.on('update', onUpdate);
    stream.onAbort(() => wake());
    try {
      while (!stream.aborted && store.isOpen) {
        const updated = new Promise<void>((resolve) => (wake = resolve));
        const [run, entries] = [store.runs.get(id), store.entries.after(id, cursor)];
        for (const { seq, kind, data } of entries) await stream.writeSSE({ id: String(seq), event: kind, data });
        cursor = entries.at(-1)?.seq ?? cursor;
        if (!run || !store.isOpen) return;
        if (store.entries.after(id, cursor).length > 0) continue;
        await stream.writeSSE({ event: 'run', data: JSON.stringify(run) });
        if (hasEnded(run)) return;
        await updated;
      }
    } finally {
      clearInterval(heartbeat);
      tracker.events.off('update', onUpdate);
    }
  });
}
