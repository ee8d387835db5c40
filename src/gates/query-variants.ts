import { LIMITS } from '../model/limits.ts';
import type { Refusal } from '../model/url-rules.ts';

/** Ends the traps that no single URL gives away, such as calendars and filters in every combination. */
export class QueryVariants {
  readonly #countByPath = new Map<string, number>();

  /** Call once for each new key. */
  admit(key: string): Refusal | undefined {
    const queryStart = key.indexOf('?');
    if (queryStart < 0) return undefined;
    const path = key.slice(0, queryStart);
    const count = this.#countByPath.get(path) ?? 0;
    if (count >= LIMITS.queryVariantsPerPath) {
      return { rule: 'trap', reason: `more than ${LIMITS.queryVariantsPerPath} queries on one path` };
    }
    this.#countByPath.set(path, count + 1);
    return undefined;
  }
}
