import type { Command } from 'commander';
import type { WorkerOptions } from '../job/create-worker.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { interruptible } from './interruption.ts';
import { BROWSER_PATH_FLAG, ENV_FILE_FLAG } from './shared-flags.ts';
import { printNotice } from './terminal.ts';

const EXAMPLES = `
Examples:
  render-crawl worker --redis redis://queue.internal:6379
  render-crawl docs.example.com --own-site --redis redis://queue.internal:6379

The password goes into the URL, or into RENDER_CRAWL_REDIS_PASSWORD.`;

export function defineWorker(command: Command): void {
  addFlags(command, {
    Worker: [
      new Flag('--redis <url>', 'the Redis or Valkey that the crawls name'),
      new Flag('--concurrency <n>', 'pages open at once, for all crawls together (default: by machine)').numeric(),
      BROWSER_PATH_FLAG,
      ENV_FILE_FLAG,
    ],
  })
    .summary('load pages for crawls on other machines')
    .description('Load pages for every crawl and check that names the same Redis, until Ctrl-C.')
    .addHelpText('after', EXAMPLES)
    .action(work);
}

async function work(flags: WorkerOptions & { envFile?: string }, command: Command): Promise<void> {
  const { envFile: _, ...options } = flags;
  const { createWorker } = await import('../job/create-worker.ts');
  const { redis, concurrency, browserPath } = createWorker(options, commandLine(command));

  const [{ findBrowsers }, { defaultTabs }, { shareTabs }, { runWorker }] = await Promise.all([
    import('../visit/browser/find-browser.ts'),
    import('../visit/capacity.ts'),
    import('../visit/remote/shared-tabs.ts'),
    import('../visit/remote/worker.ts'),
  ]);
  // A worker with no browser should say so now, and not when it holds a crawl's pages.
  await findBrowsers({ browserPath, headed: false }, (message) => printNotice('info', message));
  const tabs = concurrency ?? defaultTabs();

  await interruptible('The worker has stopped.', async (signal) => {
    signal.addEventListener('abort', () =>
      printNotice('info', 'Finishing open pages; press Ctrl-C again to quit at once.'),
    );
    await runWorker({ redis, tabs, createVisitor: shareTabs(tabs, browserPath), log: printNotice }, signal);
    signal.throwIfAborted();
  });
}
