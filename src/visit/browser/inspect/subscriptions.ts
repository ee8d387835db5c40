import type { CDPSession } from 'playwright';

/** A session's `on`, and a way to take back all that was registered through it. */
export function subscriptionsOf(cdp: CDPSession): { on: CDPSession['on']; cancel: () => void } {
  const undo: (() => void)[] = [];
  const on = (...args: Parameters<CDPSession['on']>): CDPSession => {
    undo.push(() => cdp.off(...args));
    return cdp.on(...args);
  };
  return { on: on as CDPSession['on'], cancel: () => undo.splice(0).forEach((off) => off()) };
}
