import type { Timer, TimerSpec } from '../clock.ts';
import { interceptCall, interceptNew } from '../intercept.ts';
import { apply, functionSource, setTimeout } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const FRAME_MS = 16;
const IDLE_PERIOD_MS = 50;

type Callback = (...args: unknown[]) => void;
type TimerArgs = [handler: unknown, delay?: unknown, ...rest: unknown[]];

/** Puts timers, frame callbacks and idle callbacks on the tracker's clock, and has the page read that clock. */
export function watchTimers({ clock, printedTimes }: Tracker): void {
  const timers = new Map<number, Timer>();
  let lastId = 0;

  function set(
    kind: TimerSpec['kind'],
    handler: unknown,
    delayMs: number,
    repeats: boolean,
    args: () => unknown[],
  ): number {
    const id = ++lastId;
    const isCode = typeof handler !== 'function';
    const callback = (): void => {
      if (!repeats) timers.delete(id);
      // The browser evaluates a string or a trusted script, under the page's own content security policy.
      if (isCode) setTimeout(handler as string);
      else apply(handler as Callback, window, args());
    };
    const source = `${delayMs} ${repeats} ${isCode ? String(handler) : functionSource(handler).slice(0, 200)}`;
    timers.set(id, clock.set({ kind, delayMs, repeats, source, owner: window, callback }));
    return id;
  }

  function clear(_proceed: unknown, _self: unknown, [id]: [unknown]): void {
    const timer = timers.get(Number(id));
    if (timer) clock.clear(timer);
    timers.delete(Number(id));
  }

  const delayOf = (given: unknown): number => Math.max(0, Number(given) | 0);
  interceptCall(window, 'setTimeout', (_proceed, _self, [handler, delay, ...rest]: TimerArgs) =>
    set('timer', handler, delayOf(delay), false, () => rest),
  );
  interceptCall(window, 'setInterval', (_proceed, _self, [handler, delay, ...rest]: TimerArgs) =>
    set('timer', handler, Math.max(1, delayOf(delay)), true, () => rest),
  );
  interceptCall(window, 'requestAnimationFrame', (_proceed, _self, [handler]: TimerArgs) =>
    set('frame', handler, FRAME_MS, false, () => [now()]),
  );
  interceptCall(window, 'requestIdleCallback', (_proceed, _self, [handler]: TimerArgs) =>
    set('frame', handler, 2 * FRAME_MS, false, () => {
      const endsAt = now() + IDLE_PERIOD_MS;
      return [{ didTimeout: false, timeRemaining: () => Math.max(0, endsAt - now()) }];
    }),
  );
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame', 'cancelIdleCallback']) {
    interceptCall(window, name, clear);
  }

  const ahead = (proceed: () => number): number => proceed() + clock.offsetMs;
  interceptCall(Performance.prototype, 'now', ahead);
  interceptCall(Date, 'now', ahead);
  const now = performance.now.bind(performance);
  const dateNow = Date.now;
  const readFromClock = new WeakSet<Date>();
  interceptNew<Date, unknown[]>('Date', (proceed, args) => {
    if (args.length > 0) return proceed();
    const date = proceed([dateNow()]);
    readFromClock.add(date);
    return date;
  });
  interceptCall(Date.prototype, 'toISOString', (proceed: () => string, date: Date) => {
    const time = proceed();
    if (readFromClock.has(date)) printedTimes.add(time);
    return time;
  });
}
