import { urlMatcher } from '../../gates/patterns.ts';
import type { ExportedPage } from '../../model/article.ts';
import type { Guards } from '../../model/job.ts';
import type { Condition, Step } from '../../model/pipeline.ts';

/** `read` is called only if the URL does not decide. */
export type PageTest = (url: string, read: () => ExportedPage) => boolean;

/** Whether a page passes all the conditions among the steps. */
export function pageTest(steps: Step[], guards: Guards): PageTest {
  const tests = steps.flatMap((step) => (step.kind === 'condition' ? testOf(step, guards) : []));
  return (url, read) => {
    let page: ExportedPage | undefined;
    return tests.every((test) => test(url, () => (page ??= read())));
  };
}

function testOf({ url: pattern, selector, text, negate }: Condition, { linearPatterns }: Guards): PageTest {
  const firstMatch = pattern === undefined ? undefined : urlMatcher([pattern], linearPatterns);
  const words = text === undefined ? undefined : comparable(text);
  const holds: PageTest = (url, read) =>
    (firstMatch === undefined || firstMatch(url) !== undefined) &&
    (selector === undefined || matchesOf(read(), selector).length > 0) &&
    (words === undefined ||
      [read().title, read().content, read().secondary ?? ''].some((part) => comparable(part).includes(words)));
  return (url, read) => holds(url, read) !== negate;
}

export function matchesOf({ article: { selected = {} } }: ExportedPage, selector: string): string[] {
  return (Object.hasOwn(selected, selector) && selected[selector]) || [];
}

function comparable(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, ' ');
}
