import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { Session } from '../../model/session.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { SignInWindow } from './sign-in-window.ts';

const POLL_MS = 200;

export interface SignInHooks {
  signal: AbortSignal;
  onNotice: (message: string) => void;
  /** Called once the window shows the site. It resolves when the person says that they are signed in. */
  confirm: () => Promise<unknown>;
}

/** Shows `url` in a window until the person confirms or closes it, and returns the session that they leave. */
export async function signInByHand(url: string, settings: VisitSettings, hooks: SignInHooks): Promise<Session> {
  const { signal, onNotice, confirm } = hooks;
  const window = await SignInWindow.open(settings, url, onNotice);
  signal.addEventListener('abort', () => void window.close());
  try {
    await window.page.goto(url, { waitUntil: 'commit', timeout: settings.timeoutMs }).catch((error: unknown) => {
      // The browser asks for the password itself, or shows the server's refusal.
      if (/AUTH_CREDENTIALS|RESPONSE_CODE_FAILURE/.test(messageOf(error))) return;
      throw new RenderCrawlError('login', `${url} cannot be opened: ${describeNetworkError(error)}.`);
    });
    const confirmed = confirm().then(() => true);
    while (window.context.pages().length > 0) {
      await window.noteSessionStorage();
      if (await Promise.race([confirmed, sleep(POLL_MS, false, { signal })])) break;
    }
    return await window.session().catch(() => {
      throw new RenderCrawlError('login', 'The browser quit before the session was saved. Press Enter next time.');
    });
  } finally {
    await window.close();
  }
}
