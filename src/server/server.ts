import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, RenderCrawlError } from '../model/errors.ts';
import { type AppOptions, createApp } from './app.ts';
import { isLoopback } from './own-host.ts';

export interface ServerOptions extends Omit<AppOptions, 'loopbackOnly'> {
  host: string;
  /** 0 lets the system pick one. */
  port: number;
}

export interface RunningServer {
  origin: string;
  /** Other machines can reach it. */
  isExposed: boolean;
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

export async function startServer({ host, port, ...options }: ServerOptions): Promise<RunningServer> {
  const name = isIPv6(host) ? `[${host}]` : host;
  const cannotListen = (error: NodeJS.ErrnoException): never => {
    const reason = LISTEN_FAULTS[error.code ?? ''] ?? messageOf(error);
    throw new RenderCrawlError('usage', `Cannot listen on ${name}:${port}: ${reason}`, { cause: error });
  };

  const { address } = await lookup(host).catch(cannotListen);
  const isExposed = !isLoopback(address);
  const answer = getRequestListener(createApp({ ...options, loopbackOnly: !isExposed }).fetch, {
    overrideGlobalObjects: false,
  });
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(port, address), 'listening').catch(cannotListen);

  // On loopback only the names that the `Host` check accepts are of use.
  const shown = isExposed || isLoopback(host) ? name : isIPv6(address) ? `[${address}]` : address;
  return {
    origin: `http://${shown}:${(server.address() as AddressInfo).port}`,
    isExposed,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
