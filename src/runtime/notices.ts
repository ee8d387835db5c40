import type { CrawlEvent, Listener } from '../model/events.ts';

/** The events of a run. A notice is given once, however often its cause comes up. */
export class Notices {
  readonly #mask: (message: string) => string;
  readonly #given = new Set<string>();
  readonly #listener: Listener;

  /** `mask` takes the secrets out of a message. */
  constructor(listener: Listener, mask: (message: string) => string) {
    this.#mask = mask;
    this.#listener = listener;
  }

  emit(event: CrawlEvent): void {
    this.#listener(event);
  }

  info(message: string): void {
    this.#give('info', message);
  }

  warn(message: string): void {
    this.#give('warning', message);
  }

  #give(level: 'info' | 'warning', message: string): void {
    if (this.#given.has(message)) return;
    this.#given.add(message);
    this.emit({ type: 'notice', level, message: this.#mask(message) });
  }
}
