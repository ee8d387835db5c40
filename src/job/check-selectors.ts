import type { Job } from '../model/job.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { quote, usageError } from './usage-error.ts';

/** Apart from `createJob`, because the selector engine takes a while to load and most jobs have no selector. */
export async function checkSelectors({ waitFor, content, remove }: Job, { nameOf }: FrontEnd = LIBRARY): Promise<void> {
  for (const [option, selectors] of Object.entries({ waitFor: [waitFor], content: [content], remove })) {
    for (const selector of selectors) {
      const problem = selector === undefined ? undefined : await checkSelector(selector);
      if (problem !== undefined) throw usageError(`${nameOf(option)} ${problem}.`);
    }
  }
}

/** What is wrong with it, if anything, as the end of a sentence that starts with its option's name. */
export async function checkSelector(selector: string): Promise<string | undefined> {
  const { assertSelector } = await import('../extract/selector.ts');
  try {
    assertSelector(selector);
    return undefined;
  } catch {
    return `must be a standard CSS selector, not ${quote(selector)}`;
  }
}
