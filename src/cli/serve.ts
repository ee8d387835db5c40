import { once } from 'node:events';
import type { Command } from 'commander';
import type { ServeOptions } from '../job/create-serving.ts';
import { SERVE_DEFAULTS } from '../job/defaults.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { interruptible } from './interruption.ts';
import { BROWSER_PATH_FLAG, DATA_DIR_FLAG, ENV_FILE_FLAG, MEILI_FLAGS, REDIS_FLAG } from './shared-flags.ts';
import { printResult } from './terminal.ts';

const EXAMPLES = `
Examples:
  render-crawl serve
  render-crawl serve --port 0 --no-meili
  RENDER_CRAWL_TOKEN=... render-crawl serve --host 0.0.0.0 --meili-url https://search.example.com`;

export function defineServe(command: Command): void {
  addFlags(command, {
    Address: [
      new Flag('--port <n>', `listen on this port; 0 takes a free one (default: ${SERVE_DEFAULTS.port})`).numeric(),
      new Flag('--host <address>', `listen on this address (default: ${SERVE_DEFAULTS.host})`),
      new Flag('--token <token>', 'answer only with this; needed beyond loopback (env: RENDER_CRAWL_TOKEN)'),
      new Flag(
        '--publish-private',
        "let the site's search box show pages that were read signed in or on a private network",
      ),
    ],
    Jobs: [
      new Flag('--max-runs <n>', `crawls at once (default: ${SERVE_DEFAULTS.maxRuns})`).numeric(),
      new Flag('--allow-private', 'let jobs reach private addresses, although the server listens beyond loopback'),
      REDIS_FLAG,
      BROWSER_PATH_FLAG,
      new Flag('--log-level <level>', `debug, info, warn or error (default: ${SERVE_DEFAULTS.logLevel})`),
    ],
    Index: [...MEILI_FLAGS, DATA_DIR_FLAG, ENV_FILE_FLAG],
  })
    .summary('serve a search page, a map of the crawl and a jobs API')
    .description('Serve a search page, a map of the crawl, and an API that runs and schedules jobs, until Ctrl-C.')
    .addHelpText('after', EXAMPLES)
    .action(serve);
}

async function serve(flags: ServeOptions & { envFile?: string }, command: Command): Promise<void> {
  const { envFile: _, ...options } = flags;
  const { createServing } = await import('../job/create-serving.ts');
  const serving = createServing(options, commandLine(command));

  const { startServer } = await import('../server/server.ts');
  await interruptible('The server has stopped.', async (signal) => {
    const server = await startServer(serving);
    printResult(
      `Search:    ${server.origin}/\nCrawl map: ${server.origin}/map\nJobs:      ${server.origin}/jobs\nSearch box for a crawled site: <script src="${server.origin}/search-box.js" defer></script>`,
    );
    if (!signal.aborted) await once(signal, 'abort');
    await server.close();
    signal.throwIfAborted();
  });
}
