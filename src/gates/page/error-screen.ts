import type { Outcome } from '../../model/outcome.ts';
import type { Reading } from '../../model/reading.ts';

/** What Next.js, React Router and Docusaurus put in a page's place when it crashes. */
const FRAMEWORK_SCREEN =
  /^(?:Application error: a \w+-side exception has occurred.*\(see the |Unexpected Application Error!$|This page crashed\.$)/;

/** React Router has the same screen for a route that does not exist, which is a soft 404. */
const NOT_FOUND = /^404\b/;

/** Refuses a page that shows a crash in place of its content. A page about such a message has more to say. */
export function errorScreenGate({ hasErrorOverlay, blocks }: Reading): Outcome | undefined {
  if (hasErrorOverlay) return failed("shows the development server's error overlay");
  const [first, second] = blocks;
  const isScreen =
    blocks.length <= 6 && FRAMEWORK_SCREEN.test(first?.text ?? '') && !NOT_FOUND.test(second?.text ?? '');
  return isScreen ? failed("shows its framework's error screen") : undefined;
}

function failed(reason: string): Outcome {
  return { kind: 'failed', rule: 'error-screen', reason };
}
