// The process of one crawl. It takes a `CrawlOrder`, and sends `CrawlNews` until there is an ending.

import { runCrawl } from '../run/crawl.ts';
import { keepHeapSmall } from '../runtime/heap.ts';
import { STOP_SIGNALS } from '../runtime/stop-signals.ts';
import type { CrawlNews, CrawlOrder, Ending } from './crawl-protocol.ts';
import { CrawlReporter } from './crawl-reporter.ts';
import { jobOfRun, maskFor } from './job-of-run.ts';

const REPORT_MS = 200;
/** With its server gone, nobody else would end a crawl that fails to stop. */
const ORPHAN_GRACE_MS = 8000;

keepHeapSmall();
const stop = new AbortController();
for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
process.on('disconnect', () => {
  stop.abort();
  setTimeout(() => process.exit(1), ORPHAN_GRACE_MS).unref();
});
// The server may have died while this process was loading.
if (!process.connected) process.exit(1);
process.on('message', (message: CrawlOrder | 'stop') => (message === 'stop' ? stop.abort() : void crawl(message)));

async function crawl(order: CrawlOrder): Promise<void> {
  const reporter = new CrawlReporter();
  const timer = setInterval(() => reporter.hasNews && send(reporter.take()), REPORT_MS);
  const end = (ending: Ending): void => {
    clearInterval(timer);
    send({ ...reporter.take(), ending }, () => process.exit());
  };

  process.once('uncaughtException', (error) => end(reporter.fail(error)));
  try {
    const job = await jobOfRun(order);
    reporter.mask = maskFor(job, order);
    end(reporter.conclude(await runCrawl(job, { signal: stop.signal, onEvent: (event) => reporter.hear(event) })));
  } catch (error) {
    end(stop.signal.aborted ? { kind: 'interrupted' } : reporter.fail(error));
  }
}

function send(report: CrawlNews, whenSent = (): void => {}): void {
  process.send?.(report, whenSent);
}
