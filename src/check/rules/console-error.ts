import { isEcho, isHydrationMismatch } from '../page-errors.ts';
import type { Observation, Page } from '../rule.ts';

export function consoleError({ url, outcome, inspection }: Page): Observation[] {
  if (outcome.kind === 'gone') return [];
  const { consoleErrors, exceptions } = inspection;
  // Frameworks log what they are about to throw.
  const logged = consoleErrors.filter(({ message }) => !exceptions.some((thrown) => thrown.message === message));
  return [...logged, ...exceptions.filter(isHydrationMismatch)]
    .filter((pageError) => pageError.message !== '' && !isEcho(pageError, inspection))
    .map((pageError) => ({
      rule: 'console-error',
      url,
      message: isHydrationMismatch(pageError) ? `hydration mismatch: ${pageError.message}` : pageError.message,
      stack: pageError.stack,
      knownByMessage: true,
    }));
}
