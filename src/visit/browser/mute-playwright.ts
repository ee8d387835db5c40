import type { Page } from 'playwright';

interface Internals {
  _connection?: {
    toImpl?(page: Page): {
      delegate?: { _mainFrameSession?: { _client?: { send(method: string): Promise<unknown> } } };
    };
  };
}

/**
 * Playwright follows every request, context and frame of a page over a connection of its own, which costs about a
 * quarter of a page load. A tab is driven over ours, so this turns that off. Playwright has no public way to do it:
 * if its internals have changed, nothing happens here and the crawl is only slower.
 */
export async function mutePlaywright(page: Page): Promise<void> {
  const client = (page as Internals)._connection?.toImpl?.(page).delegate?._mainFrameSession?._client;
  await Promise.allSettled(
    ['Network', 'Runtime', 'Log', 'Page'].map(async (domain) => client?.send(`${domain}.disable`)),
  );
}
