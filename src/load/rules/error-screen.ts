import type { Outcome } from '../../model/outcome.ts';
import type { PageContent } from '../../model/page-content.ts';

/** What a framework puts in the place of a page that crashes: its heading, and the level of that. */
const FRAMEWORK_SCREENS: [heading: RegExp, level: number][] = [
  [/^Application error: a \w+-side exception has occurred.*\(see the /, 2], // Next.js
  [/^Unexpected Application Error!$/, 2], // React Router
  [/^This page crashed\.?$/, 1], // Docusaurus
];

/** React Router has the same screen for a route that does not exist, which is a soft 404. */
const NOT_FOUND = /^404\b/;

/** Refuses a page that shows a crash in place of its content. A page about such a message has more to say. */
export function errorScreenGate({ hasErrorOverlay, blocks }: PageContent): Outcome | undefined {
  if (hasErrorOverlay) return failed('shows an error overlay or a fatal error of its server');
  const [first, second] = blocks;
  if (!first || blocks.length > 6 || NOT_FOUND.test(second?.text ?? '')) return undefined;
  const isScreen = FRAMEWORK_SCREENS.some(([heading, level]) => first.level === level && heading.test(first.text));
  return isScreen ? failed("shows its framework's error screen") : undefined;
}

function failed(reason: string): Outcome {
  return { kind: 'failed', rule: 'error-screen', reason };
}
