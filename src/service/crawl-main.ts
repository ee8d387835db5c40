// The process of one crawl. It takes a `CrawlTask`, and sends `CrawlMessage`s until one has an `exit`.

import { runCrawl } from '../run/crawl.ts';
import { keepHeapSmall } from '../runtime/heap.ts';
import { STOP_SIGNALS } from '../runtime/stop-signals.ts';
import type { CrawlExit, CrawlMessage, CrawlTask } from './crawl-protocol.ts';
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
process.on('message', (message: CrawlTask | 'stop') => (message === 'stop' ? stop.abort() : void crawl(message)));

async function crawl(task: CrawlTask): Promise<void> {
  const reporter = new CrawlReporter();
  const timer = setInterval(() => reporter.hasEntries && send(reporter.take()), REPORT_MS);
  const end = (exit: CrawlExit): void => {
    clearInterval(timer);
    send({ ...reporter.take(), exit }, () => process.exit());
  };

  process.once('uncaughtException', (error) => end(reporter.fail(error)));
  try {
    const job = await jobOfRun(task);
    reporter.mask = maskFor(job, task);
    end(reporter.finish(await runCrawl(job, { signal: stop.signal, onEvent: (event) => reporter.onEvent(event) })));
  } catch (error) {
    end(stop.signal.aborted ? { kind: 'interrupted' } : reporter.fail(error));
  }
}

function send(message: CrawlMessage, whenSent = (): void => {}): void {
  process.send?.(message, whenSent);
}
