import { afterTask, clearTimeout, realNow, reportError, setTimeout } from './natives.ts';
import type { TextWatch } from './text-watch.ts';
import type { Work } from './work.ts';

/** How far a visit moves the clock. Longer timers, such as an idle sign-out, are never run early. */
export const HORIZON_MS = 5000;
/** A timer with at least this delay is no part of loading, and may remove content that was loaded. */
const SLOW_MS = 1000;
/** A loop this slow that rewrites text is a carousel. */
const CAROUSEL_MS = 200;
const IDLE_RUNS = 3;
const MAX_IDLE_RUNS = 1000;
const MAX_IDLE_CPU_MS = { timer: 2000, frame: 150 };

export interface TimerSpec {
  kind: 'timer' | 'frame';
  delayMs: number;
  repeats: boolean;
  /** Identifies the callback, so that all rounds of a loop share one history. */
  source: string;
  owner: Window;
  callback: () => void;
}

export interface Timer extends TimerSpec {
  dueAt: number;
  /** Its delay plus those of the timers that led to it: the same on a fast and on a busy machine. */
  chainMs: number;
  epoch: number;
  handle: number;
  loop: Loop;
}

/** What the runs of one source have done. */
interface Loop {
  /** Runs since the page last gained text, and the time they took. */
  idleRuns: number;
  idleCpuMs: number;
  additions: number;
  rewrites: boolean;
  /** The callback only starts background requests. */
  polls: boolean;
}

/** The page's timers and its clock. Timers run in real time until `runEarly` moves the clock to one of them. */
export class Clock {
  /** How far the page's clock is ahead. */
  offsetMs = 0;
  /** The timer whose callback, or a microtask after it, is running. */
  running: Timer | undefined;
  beforeSlowTimer: (timer: Timer) => void = () => {};
  #horizonMs = HORIZON_MS;
  #budgetMs = HORIZON_MS;
  #epoch = 0;
  #stopped = false;
  #loops = new Map<string, Loop>();
  readonly #timers = new Set<Timer>();
  readonly #work: Work;
  readonly #text: TextWatch;

  constructor(work: Work, text: TextWatch) {
    this.#work = work;
    this.#text = text;
  }

  set(spec: TimerSpec): Timer {
    const loop = this.#loops.get(spec.source) ?? {
      idleRuns: 0,
      idleCpuMs: 0,
      additions: 0,
      rewrites: false,
      polls: false,
    };
    this.#loops.set(spec.source, loop);
    const timer = { ...spec, loop, dueAt: 0, chainMs: this.running?.chainMs ?? 0, epoch: this.#epoch, handle: 0 };
    this.#schedule(timer);
    return timer;
  }

  clear(timer: Timer): void {
    clearTimeout(timer.handle);
    this.#timers.delete(timer);
  }

  /** The earliest timer that may still be run early. */
  next(): Timer | undefined {
    let first: Timer | undefined;
    for (const timer of this.#timers) {
      if (this.#matters(timer) && (!first || timer.dueAt < first.dueAt)) first = timer;
    }
    return first && first.dueAt - this.#now() <= this.#budgetMs ? first : undefined;
  }

  runEarly(timer: Timer): void {
    const skipMs = Math.max(0, Math.ceil(timer.dueAt - this.#now()));
    this.offsetMs += skipMs;
    this.#budgetMs -= skipMs;
    for (const other of this.#timers) if (skipMs > 0 && other.delayMs <= this.#horizonMs) this.#arm(other);
    this.#run(timer);
  }

  /** Whether the timer is a loop that keeps running without adding text. */
  isIdling(timer: Timer | undefined): boolean {
    return timer !== undefined && timer.loop.idleRuns >= IDLE_RUNS;
  }

  /** The running timer has started a background request, so its later rounds are not worth running early. */
  recordPoll(): void {
    const timer = this.running;
    // All timers that resolve a promise look alike, and only this one is known to poll.
    if (timer && (timer.repeats || !timer.source.includes('[native code]'))) timer.loop.polls = true;
  }

  /** Grants time to the timers that are set from now on, as after a click. Earlier ones keep to real time. */
  renew(budgetMs: number): void {
    this.#epoch += 1;
    this.#budgetMs = budgetMs;
  }

  /** Lets the present timers run further ahead, as for a retry with back-off. */
  extend(horizonMs: number): void {
    this.#horizonMs = Math.max(this.#horizonMs, horizonMs);
    this.#budgetMs = Math.max(this.#budgetMs, horizonMs);
  }

  /** Starts afresh for another route. Far timers of the last one would only fire into this one. */
  restart(): void {
    for (const timer of this.#timers) if (timer.delayMs >= SLOW_MS) this.clear(timer);
    this.#loops = new Map();
    this.#horizonMs = HORIZON_MS;
    this.renew(HORIZON_MS);
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#timers) this.clear(timer);
  }

  #now(): number {
    return realNow() + this.offsetMs;
  }

  #matters({ epoch, delayMs, loop, kind, owner }: Timer): boolean {
    if (epoch !== this.#epoch || delayMs > this.#horizonMs || loop.polls || owner.closed) return false;
    return loop.idleRuns < MAX_IDLE_RUNS && loop.idleCpuMs < MAX_IDLE_CPU_MS[kind];
  }

  #schedule(timer: Timer): void {
    timer.chainMs += timer.delayMs;
    timer.dueAt = this.#now() + timer.delayMs;
    // A carousel stops at the horizon, so that it shows the same slide however long the visit really takes.
    const isSpentCarousel = timer.loop.rewrites && timer.delayMs >= CAROUSEL_MS && timer.chainMs > this.#horizonMs;
    if (this.#stopped || isSpentCarousel) return;
    this.#timers.add(timer);
    this.#arm(timer);
  }

  #arm(timer: Timer): void {
    clearTimeout(timer.handle);
    timer.handle = setTimeout(() => this.#run(timer), Math.ceil(timer.dueAt - this.#now()));
  }

  #run(timer: Timer): void {
    const { loop } = timer;
    const mattered = this.#matters(timer) && timer.chainMs <= this.#horizonMs + SLOW_MS;
    this.clear(timer);
    if (timer.owner.closed) return;
    if (timer.chainMs >= SLOW_MS) this.beforeSlowTimer(timer);

    const before = this.#text.counts;
    if (before.additions !== loop.additions)
      Object.assign(loop, { additions: before.additions, idleRuns: 0, idleCpuMs: 0 });
    if (mattered && !this.isIdling(timer)) this.#work.stir(timer.kind);
    loop.idleRuns += 1;

    const startedAt = realNow();
    this.running = timer;
    if (timer.repeats) this.#schedule(timer);
    try {
      timer.callback();
    } catch (error) {
      reportError(error);
    }
    loop.idleCpuMs += realNow() - startedAt;
    afterTask(() => {
      if (this.running !== timer) return;
      this.running = undefined;
      if (this.#text.counts.rewrites !== before.rewrites) loop.rewrites = true;
    });
  }
}
