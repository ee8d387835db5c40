import { createInterface } from 'node:readline';
import { createServing } from '../../dist/job/create-serving.js';
import { LIBRARY } from '../../dist/job/front-end.js';
import { startServer } from '../../dist/server/server.js';

/** Serves the search page over the demo's index until Enter, Ctrl-C or Ctrl-D. */
export async function offerPage(index) {
  const server = await startServer(createServing({ ...index, port: 0, logLevel: 'error' }, LIBRARY));
  console.log(`Search page: ${server.origin}/?q=timeouts`);
  console.log(`Crawl map:   ${server.origin}/map`);

  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  await new Promise((resolve) => terminal.on('close', resolve).question('Press Enter to end the demo. ', resolve));
  terminal.close();
  await server.close();
}
