import type { CrawlEvent, Listener } from '../model/events.ts';

/** The events of a run. A notice is given once, however often its cause comes up. */
export class Notices {
  /** Takes the secrets out of a message, once the run knows them. */
  mask: (message: string) => string = (message) => message;
  readonly #given = new Set<string>();
  readonly #listener: Listener | undefined;

  constructor(listener: Listener | undefined) {
    this.#listener = listener;
  }

  emit(event: CrawlEvent): void {
    this.#listener?.(event);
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
    this.emit({ type: 'notice', level, message: this.mask(message) });
  }
}
