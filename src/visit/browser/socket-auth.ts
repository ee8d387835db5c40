import type { BrowserContext } from 'playwright';
import type { Resource, VisitSettings } from '../../model/visit.ts';

/** Asks the guard to leave `Authorization` out, so that the server sends its challenge. It never leaves the browser. */
export const CHALLENGE_HEADER = 'x-render-crawl-challenge';

/** By context and origin: when the browser came to know the password, on the clock of `performance.now()`. */
const answeredAt = new WeakMap<BrowserContext, Map<string, Promise<number>>>();

/**
 * No header can be added to a web socket's handshake, and a password must not be handed to a page's scripts. But the
 * browser remembers a challenge that it has answered, and answers a socket's alike. So this provokes one at the
 * address of each failed socket, once for each origin. True if the browser has learnt a password after `sinceMs`.
 */
export async function authenticateFailedSockets(
  context: BrowserContext,
  resources: Resource[],
  credentials: VisitSettings['credentials'],
  sinceMs: number,
): Promise<boolean> {
  for (const { type, url, error } of resources) {
    if (type !== 'socket' || error === undefined || !url.startsWith('ws')) continue;
    const { origin, href } = new URL(url.replace(/^ws/, 'http'));
    const { authorization } = credentials[origin] ?? {};
    if (!authorization?.startsWith('Basic ')) continue;
    const byOrigin = answeredAt.get(context) ?? new Map<string, Promise<number>>();
    const answered = byOrigin.get(origin) ?? answer(context, href, authorization).catch(() => 0);
    answeredAt.set(context, byOrigin.set(origin, answered));
    if ((await answered) > sinceMs) return true;
  }
  return false;
}

async function answer(context: BrowserContext, url: string, authorization: string): Promise<number> {
  const pair = Buffer.from(authorization.replace(/^Basic /, ''), 'base64').toString();
  const [username = '', password = ''] = pair.split(/:(.*)/s);
  const page = await context.newPage();
  try {
    const cdp = await context.newCDPSession(page);
    let wasChallenged = false;
    cdp.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
      const isOurs = authChallenge.source !== 'Proxy' && !wasChallenged;
      wasChallenged ||= isOurs;
      const authChallengeResponse = isOurs
        ? { response: 'ProvideCredentials' as const, username, password }
        : { response: 'Default' as const };
      cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
    });
    // Whatever the answer is, no page is shown and no redirect followed.
    cdp.on('Fetch.requestPaused', ({ requestId, responseStatusCode, responseErrorReason }) => {
      const isAnswer = (responseStatusCode ?? responseErrorReason) !== undefined;
      const decided = isAnswer
        ? cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : cdp.send('Fetch.continueRequest', { requestId });
      decided.catch(() => {});
    });
    await cdp.send('Fetch.enable', { handleAuthRequests: true, patterns: [{}, { requestStage: 'Response' }] });
    await page.setExtraHTTPHeaders({ [CHALLENGE_HEADER]: '1' });
    await page.goto(url).catch(() => {});
    return wasChallenged ? performance.now() : 0;
  } finally {
    await page.close();
  }
}
