const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;
const EPOCH = '1970-01-01T00:00:00.000Z';
const MAX_TIMES = 1000;

/**
 * The times that a page has printed from its own clock, as API references do in their examples. They say only when the
 * page was read, and would change its document on every run.
 */
export class PrintedTimes {
  readonly #times = new Set<string>();

  add(time: string): void {
    if (this.#times.size < MAX_TIMES) this.#times.add(time);
  }

  mask(text: string): string {
    return this.#times.size > 0 ? text.replace(ISO_TIME, (time) => (this.#times.has(time) ? EPOCH : time)) : text;
  }
}
