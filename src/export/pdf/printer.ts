import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import { launchBrowser } from '../../visit/browser/launch.ts';
import { STYLE } from './style.ts';

export interface Printer {
  print(body: string): Promise<Uint8Array>;
  close(): Promise<void>;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'";
const HEAD = `<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${STYLE}</style>`;

/** A browser that runs no script and makes no request, whatever it is given to print. */
export async function openPrinter(browserPath: string | undefined, onNotice: (text: string) => void): Promise<Printer> {
  const browser = await launchBrowser({ browserPath, headed: false }, onNotice);
  return {
    async print(body) {
      try {
        // A context for each part returns the memory of the last.
        const page = await browser.newPage({ javaScriptEnabled: false, offline: true });
        await page.route('**/*', (route) => route.abort('aborted'));
        await page.emulateMedia({ media: 'print' });
        await page.setContent(`${HEAD}<body>${body}`, { timeout: 0 });
        const pdf = await page.pdf({ preferCSSPageSize: true, printBackground: true });
        await page.close();
        return pdf;
      } catch (error) {
        const [reason] = messageOf(error).split('\n');
        const message = `The browser could not print the book (${reason}). Check the free memory and try again.`;
        throw new RenderCrawlError('browser', message, { cause: error });
      }
    },
    close: () => browser.close(),
  };
}
