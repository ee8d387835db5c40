import type { ByteStream } from '../net/byte-stream.ts';

/** A body that arrives at least this fast (20 kB a second) never runs out of time. */
const BYTES_PER_MS = 20;

/**
 * The time limit of one download. Only waiting for the server uses it up, and bytes that arrive earn it back. So a
 * large file or a slow reader is fine, while a stall or a trickle ends after about `timeoutMs`.
 */
export class IdleTimeout {
  readonly #controller = new AbortController();
  readonly #timeoutMs: number;
  #remainingMs: number;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#remainingMs = timeoutMs;
  }

  /** What is waited for must end on this signal. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  async wait<T>(work: Promise<T>): Promise<T> {
    const startMs = performance.now();
    const giveUp = (): void => this.#controller.abort(new DOMException('timed out', 'TimeoutError'));
    const timer = setTimeout(giveUp, Math.max(this.#remainingMs, 0));
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      this.#remainingMs -= performance.now() - startMs;
    }
  }

  async *read(source: ByteStream): ByteStream {
    const iterator = source[Symbol.asyncIterator]();
    try {
      for (let next = await this.wait(iterator.next()); !next.done; next = await this.wait(iterator.next())) {
        this.#remainingMs = Math.min(this.#remainingMs + next.value.length / BYTES_PER_MS, this.#timeoutMs);
        yield next.value;
      }
    } finally {
      await iterator.return?.();
    }
  }
}
