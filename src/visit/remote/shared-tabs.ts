import pLimit from 'p-limit';
import { BrowserVisitor } from '../browser/browser-visitor.ts';
import { PlainVisitor } from '../plain/plain-visitor.ts';
import type { ShiftParts } from './shift.ts';

/** Makes visitors that have a browser each, and together keep no more than `tabs` pages open. */
export function shareTabs(tabs: number, browserPath: string | undefined): ShiftParts['createVisitor'] {
  const limit = pLimit(tabs);
  return (settings, spacing, onNotice) => {
    const plain = new PlainVisitor({ ...settings, headed: false }, spacing);
    const browser = new BrowserVisitor(
      { ...settings, headed: false, browserPath, concurrency: tabs },
      spacing,
      onNotice,
    );
    return {
      visit(request, signal) {
        if (request.path === 'plain') return plain.visit(request, signal);
        return limit(() => {
          signal.throwIfAborted();
          return browser.visit(request, signal);
        });
      },
      async close() {
        await Promise.all([plain.close(), browser.close()]);
      },
    };
  };
}
