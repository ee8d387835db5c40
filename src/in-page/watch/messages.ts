import { Feed } from '../feed.ts';
import { interceptCall, interceptNew } from '../intercept.ts';
import { listen, realNow } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const WORKER_PAUSE_MS = 1500;
/** A message to a port that was never started, or that was handed to a frame or a worker, may go unanswered. */
const DELIVERY_MS = 2000;
const MESSAGE_LOOP = 'message loop';

/** Tracks workers, and message channels, through which React and others schedule their rendering. */
export function watchMessages(tracker: Tracker): void {
  const workers = new WeakMap<object, Feed>();
  const channels = new WeakMap<object, (() => void)[]>();

  function follow(target: Worker | MessagePort, script: unknown): void {
    tracker.usedWorker = true;
    const feed = new Feed(tracker, {
      kind: 'worker',
      key: `worker ${String(script).replace(/^(blob|data):.*/s, '$1')}`,
      answerMs: () => tracker.idleTimeoutMs() / 2,
      pauseMs: () => WORKER_PAUSE_MS,
    });
    workers.set(target, feed);
    listen(target, 'message', () => feed.received());
    listen(target, 'error', () => feed.close());
  }

  interceptNew<Worker, unknown[]>('Worker', (proceed, [script]) => {
    const worker = proceed();
    follow(worker, script);
    return worker;
  });
  interceptNew<SharedWorker, unknown[]>('SharedWorker', (proceed, [script]) => {
    const worker = proceed();
    follow(worker.port, script);
    return worker;
  });
  interceptCall(Worker.prototype, 'postMessage', (proceed, worker: Worker) => {
    proceed();
    workers.get(worker)?.expect();
  });
  interceptCall(Worker.prototype, 'terminate', (proceed, worker: Worker) => {
    proceed();
    workers.get(worker)?.close();
  });

  interceptNew<MessageChannel, []>('MessageChannel', (proceed) => {
    const channel = proceed();
    const underway: (() => void)[] = [];
    for (const port of [channel.port1, channel.port2]) {
      channels.set(port, underway);
      listen(port, 'message', () => underway.shift()?.());
    }
    return channel;
  });

  // One message begets the next while a scheduler has work. A chain that never ends is a loop.
  let chain = { since: 0, lastAt: 0 };
  function continuesChain(): boolean {
    const now = realNow();
    chain = { since: now - chain.lastAt > DELIVERY_MS ? now : chain.since, lastAt: now };
    const since = Math.max(chain.since, tracker.readingSince);
    if (now - since > tracker.idleTimeoutMs()) tracker.work.learned.add(MESSAGE_LOOP);
    const allowedMs = tracker.work.isKnown(MESSAGE_LOOP) ? DELIVERY_MS / 2 : Number.POSITIVE_INFINITY;
    return now - since < allowedMs && !tracker.clock.isIdling(tracker.clock.running);
  }

  interceptCall(MessagePort.prototype, 'postMessage', (proceed, port: MessagePort) => {
    proceed();
    workers.get(port)?.expect();
    channels.get(port)?.push(continuesChain() ? tracker.beginUnnamed('message', () => DELIVERY_MS, window) : () => {});
  });

  // `postMessage` to the window itself is how `setImmediate` is usually written.
  listen(window, 'message', (event: MessageEvent) => {
    if (event.origin === location.origin && continuesChain()) tracker.work.stir('message');
  });
}
