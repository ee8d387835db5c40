import type { Browser } from 'playwright';

/** The page can request nothing, and can run no code that is made from a string. */
const BLANK_PAGE = `data:text/html,<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;

export interface IsolatedPage {
  /** Gives the value of an expression. */
  evaluate(expression: string): Promise<unknown>;
  isOpen(): boolean;
  close(): void;
}

/** A page in a context of its own, which is offline and has none of the crawl's cookies. */
export async function openIsolatedPage(browser: Browser): Promise<IsolatedPage> {
  const context = await browser.newContext({ offline: true, acceptDownloads: false, viewport: null });
  // Not awaited: a page with a busy script is slow to close.
  const close = (): void => void context.close().catch(() => {});
  try {
    const page = await context.newPage();
    // A call to a page that has crashed is answered only by closing it.
    page.on('crash', close);
    await page.goto(BLANK_PAGE);
    // The policy does not cover navigation.
    await context.route('**/*', (route) => route.abort('aborted'));
    const cdp = await context.newCDPSession(page);
    const evaluate = async (expression: string): Promise<unknown> => {
      const options = { awaitPromise: true, returnByValue: true, allowUnsafeEvalBlockedByCSP: false };
      const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', { expression, ...options });
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value as unknown;
    };
    return { evaluate, isOpen: () => !page.isClosed(), close };
  } catch (error) {
    close();
    throw error;
  }
}
