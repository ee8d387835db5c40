import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Serving } from '../job/create-serving.ts';
import { messageOf, RenderCrawlError } from '../model/errors.ts';
import { isLoopback } from '../net/loopback.ts';
import { createLog, type Log } from '../service/log.ts';
import type { Policy } from '../service/posted/admit.ts';
import { Service } from '../service/service.ts';
import { createApp } from './app.ts';

export interface RunningServer {
  origin: string;
  close(): Promise<void>;
}

const NOT_OURS = 'that is no address of this machine. Choose another --host.';
const LISTEN_FAULTS: Record<string, string> = {
  EADDRINUSE: 'the port is in use. End what holds it, or choose another --port.',
  EACCES: 'this user may not open the port. Choose another --port.',
  EADDRNOTAVAIL: NOT_OURS,
  ENOTFOUND: NOT_OURS,
  EAI_AGAIN: NOT_OURS,
};

export async function startServer(serving: Serving, log: Log = createLog(serving.logLevel)): Promise<RunningServer> {
  const { host, port, token, dataDir, meili, publishPrivate } = serving;
  const name = isIPv6(host) ? `[${host}]` : host;
  const cannotListen = (error: NodeJS.ErrnoException): never => {
    const reason = LISTEN_FAULTS[error.code ?? ''] ?? messageOf(error);
    throw new RenderCrawlError('usage', `Cannot listen on ${name}:${port}: ${reason}`, { cause: error });
  };

  const { address } = await lookup(host).catch(cannotListen);
  const isExposed = !isLoopback(address);
  const service = new Service(policyFor(serving, isExposed), log);
  const app = createApp({ dataDir, meili, service, token, loopbackOnly: !isExposed, publishPrivate, log });
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(port, address), 'listening').catch(cannotListen);
  service.start();

  // On loopback only the names that the `Host` check accepts are of use.
  const shown = isExposed || isLoopback(host) ? name : isIPv6(address) ? `[${address}]` : address;
  return {
    origin: `http://${shown}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all([once(server, 'close'), service.close()]);
    },
  };
}

/** Throws if other machines could reach a server that has no token. */
export function policyFor(serving: Serving, isExposed: boolean): Policy {
  const { host, token, dataDir, meili, redis, browserPath, maxRuns, allowPrivate } = serving;
  if (isExposed && token === undefined) {
    throw new RenderCrawlError(
      'usage',
      `Other machines can reach ${host}, so the server needs a token. Set RENDER_CRAWL_TOKEN, or give --token.`,
    );
  }
  return { dataDir, meili, redis, browserPath, maxRuns, publicOnly: isExposed && !allowPrivate };
}
