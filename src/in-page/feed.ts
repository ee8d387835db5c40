import { realNow } from './natives.ts';
import type { Tracker } from './tracker.ts';
import type { WorkKind } from './work.ts';

/** A feed that keeps adding text is followed for this many of its pauses. */
const MAX_PAUSES = 3;

export interface FeedSpec {
  kind: WorkKind;
  key: string;
  /** How long the first message, or the answer to one of ours, may take. */
  answerMs: () => number;
  /** How long the feed may go without adding text after that. */
  pauseMs: () => number;
}

/** Work with many messages and perhaps no end: a socket, a stream, a worker. */
export class Feed {
  #endAnswer: (() => void) | undefined;
  #endPause: (() => void) | undefined;
  /** The count of additions when a message came that nobody had asked for. */
  #additionsAtMore: number | undefined;
  readonly #tracker: Tracker;
  readonly #spec: FeedSpec;

  constructor(tracker: Tracker, spec: FeedSpec) {
    this.#tracker = tracker;
    this.#spec = spec;
    this.expect();
  }

  expect(): void {
    if (this.#endAnswer) return;
    const { kind, key, answerMs } = this.#spec;
    const verdict = this.#tracker.repeats.judge(key, key, answerMs());
    if (verdict === 'poll' || verdict === 'useless') return;
    this.#endAnswer = this.#tracker.begin(kind, verdict === 'first' ? key : `${key} (again)`, answerMs, window);
  }

  received(): void {
    const { work, text, repeats } = this.#tracker;
    const { kind, key, pauseMs } = this.#spec;
    if (!this.#endAnswer) {
      this.#additionsAtMore ??= text.counts.additions;
      return;
    }
    repeats.ended(key, key, true);
    this.close();
    const since = realNow();
    this.#endPause = work.begin({
      kind,
      key: `${key} (more)`,
      owner: window,
      givesUpAt: () => Math.min(Math.max(since, text.lastAddedAt) + pauseMs(), since + MAX_PAUSES * pauseMs()),
      wasInVain: () => (this.#additionsAtMore ?? text.counts.additions) === text.counts.additions,
    });
  }

  close(): void {
    this.#endAnswer?.();
    this.#endPause?.();
    this.#endAnswer = this.#endPause = undefined;
  }
}
