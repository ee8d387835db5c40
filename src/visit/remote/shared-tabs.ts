import pLimit from 'p-limit';
import { createLocalVisitor } from '../local-visitor.ts';
import type { WorkerSessionOptions } from './worker-session.ts';

/** Makes visitors that have a browser each, and together keep no more than `tabs` pages open. */
export function shareTabs(tabs: number, browserPath: string | undefined): WorkerSessionOptions['createVisitor'] {
  const limit = pLimit(tabs);
  return (settings, spacing, onNotice) => {
    const own = { ...settings, headed: false, browserPath };
    // A separate visitor, so that the number of tabs does not limit plain HTTP requests.
    const plain = createLocalVisitor(own, onNotice, spacing);
    const browser = createLocalVisitor({ ...own, concurrency: tabs }, onNotice, spacing);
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
