import { toPattern } from '../model/pattern.ts';

const PATTERN_OPTIONS = [
  'include',
  'exclude',
  'visitAll',
  'allowRequests',
  'ignoreMessages',
  'ignoreUrls',
  'forbidTexts',
] as const;

/** The options as a program may give them: each pattern as text or as a `RegExp`. */
export type WithRegExps<Options> = {
  [Name in keyof Options]: Name extends (typeof PATTERN_OPTIONS)[number]
    ? (string | RegExp)[] | undefined
    : Options[Name];
};

/** The same options with all patterns as text. Whatever else is wrong with them is left for their schema to say. */
export function withoutRegExps<Options>(given: WithRegExps<Options>): Options {
  const options: Record<string, unknown> = { ...given };
  for (const name of PATTERN_OPTIONS) {
    const patterns = options[name];
    if (Array.isArray(patterns))
      options[name] = patterns.map((each: unknown) => (each instanceof RegExp ? toPattern(each) : each));
  }
  return options as Options;
}
