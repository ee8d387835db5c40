import type { Browser } from 'playwright';
import { PDF_LIMITS, type PdfReader, type PdfReading } from '../../model/pdf.ts';
import type { VisitEnd } from '../../model/visit.ts';
import { DeadlineError, unlessAborted, withDeadline } from '../../net/deadline.ts';
import { crashFailure } from '../browser/load-failures.ts';
import { type IsolatedPage, openIsolatedPage } from './isolated-page.ts';
import { readerScript } from './reader-script.ts';

const PART_BYTES = 3 * 2 ** 20;
/** Starting pdf.js takes longer than reading a small file, so a page reads one after another until it has had this much. */
const BYTES_PER_READER = 16 * 2 ** 20;
const TIMED_OUT: VisitEnd = { kind: 'failed', rule: 'timeout', reason: 'timed out reading the PDF file' };

interface Reader {
  page: IsolatedPage;
  bytesRead: number;
}

/** The pages in which pdf.js reads files, inside the browser's sandbox. They end with the browser. */
export class ReaderPool {
  #idle: Reader[] = [];

  async read(browser: Browser, bytes: Buffer, timeoutMs: number, signal: AbortSignal): Promise<PdfReading | VisitEnd> {
    let reader: Reader | undefined;
    let isReusable = false;
    try {
      this.#idle = this.#idle.filter(({ page }) => page.isOpen());
      reader = this.#idle.pop() ?? { page: await openIsolatedPage(browser), bytesRead: 0 };
      const { page, bytesRead } = reader;
      const reading = await withDeadline(PDF_LIMITS.timeouts * timeoutMs, signal, async (whole) => {
        if (bytesRead === 0) await unlessAborted(whole, () => page.evaluate(readerScript()));
        return readIn(page, bytes, timeoutMs, whole);
      });
      reader.bytesRead += bytes.length;
      isReusable = reading.kind === 'text' && reader.bytesRead < BYTES_PER_READER;
      return reading;
    } catch (error) {
      signal.throwIfAborted();
      return error instanceof DeadlineError ? TIMED_OUT : crashFailure(error);
    } finally {
      if (reader && isReusable) this.#idle.push(reader);
      else reader?.page.close();
    }
  }
}

async function readIn(page: IsolatedPage, bytes: Buffer, stepMs: number, signal: AbortSignal): Promise<PdfReading> {
  const call = (name: keyof PdfReader, argument = ''): Promise<unknown> =>
    withDeadline(stepMs, signal, (step) =>
      unlessAborted(step, () => page.evaluate(`__pdfReader.${name}(${argument})`)),
    );
  for (let at = 0; at < bytes.length; at += PART_BYTES)
    await call('append', `"${bytes.toString('base64', at, at + PART_BYTES)}"`);
  for (;;) {
    const reading = await call('read');
    if (reading) return reading as PdfReading;
  }
}
