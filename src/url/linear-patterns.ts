import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { RenderCrawlError } from '../model/errors.ts';
import { PATTERN_LIMITS } from '../model/limits.ts';

/** Gives the source of the first pattern that is found in the text. */
export type Matcher = (text: string) => string | undefined;

const MAX_CACHED = 32;
/** A worker gets a job's rules anew with each visit, so they are known by their text. */
const matchers = new Map<string, Matcher>();

/** Throws what RE2 has against the pattern. It is loaded on first use, and by `require`, since gates do not wait. */
export function compileLinear(source: string): Re2.RE2JS {
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof Re2;
  // The translation would take it for the letter k.
  if (/(?<!\\)(?:\\\\)*\\k</.test(source)) throw new Error('a back-reference');
  return RE2JS.compile(RE2JS.translateRegExp(source));
}

/** Never backtracks. It throws a `usage` error once it has kept the thread from other work for too long. */
export function linearMatcher(sources: string[]): Matcher {
  const key = JSON.stringify(sources);
  const known = matchers.get(key);
  if (known) return known;

  const patterns = sources.map((source) => ({ source, program: compileLinear(source) }));
  const matcher = rationed((text) => patterns.find(({ program }) => program.test(text))?.source);
  if (matchers.size >= MAX_CACHED) matchers.clear();
  matchers.set(key, matcher);
  return matcher;
}

/** Linear time is still long for a large pattern and a page of long links, which are all judged in one go. */
function rationed(match: Matcher): Matcher {
  const { stretchMs } = PATTERN_LIMITS;
  let spentMs: number | undefined;
  return (text) => {
    if (spentMs === undefined) setImmediate(() => (spentMs = undefined));
    spentMs ??= 0;
    if (spentMs > stretchMs) {
      throw new RenderCrawlError(
        'usage',
        `The job's patterns took more than ${stretchMs / 1000} s at a stretch on this site's URLs. Use fewer or simpler ones.`,
      );
    }
    const startedAt = performance.now();
    const found = match(text);
    spentMs += performance.now() - startedAt;
    return found;
  };
}
