import type { Bounds, Cap } from '../model/job.ts';
import type { Outcome } from '../model/outcome.ts';

/** What the user calls a cap. */
export function capName({ capNames }: Bounds, cap: Cap): string {
  return capNames?.[cap] ?? cap;
}

/** Counts pages toward the caps, and remembers which was met first. */
export class Caps {
  readonly #bounds: Bounds;
  readonly #startedByOrigin = new Map<string, number>();
  #started = 0;
  #failed = 0;
  #emptyInARow = 0;
  /** In the order in which they were met. */
  readonly #met = new Set<'maxPages' | 'maxFailures' | 'maxEmptyEvaluations'>();

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  /** The cap that keeps new pages from starting, with its value, if one does. */
  get met(): string | undefined {
    const [cap] = this.#met;
    return cap && `${capName(this.#bounds, cap)} ${this.#bounds[cap]}`;
  }

  /** How many more pages `maxPages` allows. */
  get pagesLeft(): number {
    return (this.#bounds.maxPages || Number.POSITIVE_INFINITY) - this.#started;
  }

  get failed(): number {
    return this.#failed;
  }

  isSpent(origin: string): boolean {
    const { budget } = this.#bounds;
    return budget !== undefined && (this.#startedByOrigin.get(origin) ?? 0) >= budget;
  }

  /** A visit starts; or with -1, turns out not to count. */
  count(origin: string, pages: 1 | -1): void {
    this.#started += pages;
    this.#startedByOrigin.set(origin, (this.#startedByOrigin.get(origin) ?? 0) + pages);
    const { maxPages } = this.#bounds;
    if (maxPages > 0 && this.#started >= maxPages) this.#met.add('maxPages');
    else this.#met.delete('maxPages');
  }

  ended({ kind }: Outcome, foundNew: boolean): void {
    const { maxFailures, maxEmptyEvaluations } = this.#bounds;
    if (kind === 'failed') this.#failed += 1;
    this.#emptyInARow = foundNew ? 0 : this.#emptyInARow + 1;
    if (maxFailures && this.#failed >= maxFailures) this.#met.add('maxFailures');
    if (maxEmptyEvaluations && this.#emptyInARow >= maxEmptyEvaluations) this.#met.add('maxEmptyEvaluations');
  }
}
