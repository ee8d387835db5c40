import type { ByteStream } from '../net/byte-stream.ts';

/** A body that arrives at least this fast (20 kB a second) never runs out of time. */
const BYTES_PER_MS = 20;

/**
 * The time limit of one download. The clock runs only while waiting for the server, and received bytes add time. So a
 * large file or a slow reader is fine, while a stall or a trickle ends after about `timeoutMs`.
 */
export class IdleTimeout {
  readonly #controller = new AbortController();
  readonly #timeoutMs: number;
  #remainingMs = 0;
  #resumedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** The download must end on this signal. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Starts the wait for a response, with the full time. */
  restart(): void {
    this.#remainingMs = this.#timeoutMs;
    this.#resume();
  }

  pause(): void {
    clearTimeout(this.#timer);
    if (this.#timer) this.#remainingMs -= performance.now() - this.#resumedAt;
    this.#timer = undefined;
  }

  async *read(source: ByteStream): ByteStream {
    try {
      this.#resume();
      for await (const chunk of source) {
        this.pause();
        this.#remainingMs = Math.min(this.#remainingMs + chunk.length / BYTES_PER_MS, this.#timeoutMs);
        yield chunk;
        this.#resume();
      }
    } finally {
      this.pause();
    }
  }

  #resume(): void {
    const giveUp = (): void => this.#controller.abort(new DOMException('timed out', 'TimeoutError'));
    this.#resumedAt = performance.now();
    this.#timer = setTimeout(giveUp, Math.max(this.#remainingMs, 0));
  }
}
