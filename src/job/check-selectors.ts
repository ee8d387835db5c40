import type { Requirement } from '../model/finding.ts';
import type { Job } from '../model/job.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { quote, usageError } from './usage-error.ts';

/** Not a step of `createJob`, because the selector engine takes a while to load and most jobs have no selector. */
export async function checkSelectors(
  { waitFor, content, remove }: Job,
  { nameOf }: FrontEnd = LIBRARY,
  requirements: Requirement[] = [],
): Promise<void> {
  const require = requirements.map(({ selector }) => selector);
  for (const [option, selectors] of Object.entries({ waitFor: [waitFor], content: [content], remove, require })) {
    for (const selector of selectors) {
      if (selector === undefined || (await isSelector(selector))) continue;
      throw usageError(`${nameOf(option)} must be a standard CSS selector, not ${quote(selector)}.`);
    }
  }
}

export async function isSelector(selector: string): Promise<boolean> {
  const { assertSelector } = await import('../extract/selector.ts');
  try {
    assertSelector(selector);
    return true;
  } catch {
    return false;
  }
}
