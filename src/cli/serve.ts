import { once } from 'node:events';
import type { Command } from 'commander';
import type { ServeOptions } from '../job/create-serving.ts';
import { SERVE_DEFAULTS } from '../job/serve-defaults.ts';
import { addFlags, commandLine, Flag } from './flag.ts';
import { interruptible } from './interruption.ts';
import { DATA_DIR_FLAG, MEILI_FLAGS } from './shared-flags.ts';
import { printNotice, printResult } from './terminal.ts';

const EXAMPLES = `
Examples:
  render-crawl serve
  render-crawl serve --port 0 --no-meili
  render-crawl serve --host 0.0.0.0 --meili-url https://search.example.com`;

export function defineServe(command: Command): void {
  addFlags(command, {
    Address: [
      new Flag('--port <n>', `listen on this port; 0 takes a free one (default: ${SERVE_DEFAULTS.port})`).numeric(),
      new Flag('--host <address>', `listen on this address (default: ${SERVE_DEFAULTS.host})`),
    ],
    Index: [...MEILI_FLAGS, DATA_DIR_FLAG],
  })
    .summary('serve a search page and a map of the crawl')
    .description('Serve a search page, its API and a map of the crawl, until Ctrl-C.')
    .addHelpText('after', EXAMPLES)
    .action(serve);
}

async function serve(options: ServeOptions, command: Command): Promise<void> {
  const { createServing } = await import('../job/create-serving.ts');
  const serving = createServing(options, commandLine(command));

  const { startServer } = await import('../server/server.ts');
  await interruptible('The server has stopped.', async (signal) => {
    const server = await startServer({
      ...serving,
      onBug: (error) => printNotice('error', `render-crawl has a bug; please report it.\n${error.stack}`),
    });
    if (server.isExposed) {
      printNotice('warning', 'There is no sign-in: whoever can reach this address can read all that was crawled.');
    }
    printResult(`Search:    ${server.origin}/\nCrawl map: ${server.origin}/map`);
    if (!signal.aborted) await once(signal, 'abort');
    await server.close();
    signal.throwIfAborted();
  });
}
