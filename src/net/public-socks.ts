import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { SOCKET_OPTIONS } from './connections.ts';
import { publicOnlyOptions } from './public-only.ts';

// RFC 1928, as far as Chromium speaks it: no authentication, CONNECT only, and every host sent as text.
const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const REFUSED = Buffer.from([5, 1, 0, 1, 0, 0, 0, 0, 0, 0]);

export interface SocksProxy {
  /** On 127.0.0.1. */
  port: number;
  close: () => void;
}

/** A SOCKS proxy that connects to public addresses only. It passes bytes on unread, so it carries any protocol. */
export async function startPublicSocks(): Promise<SocksProxy> {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    client.on('close', () => clients.delete(client)).on('error', () => client.destroy());
    tunnel(client).catch(() => client.end(REFUSED));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

async function tunnel(client: Socket): Promise<void> {
  await receive(client, (bytes) => 2 + (bytes[1] ?? 0));
  client.write(NO_AUTHENTICATION);

  // The command, the length of the host, the host and the port.
  const request = await receive(client, (bytes) => 5 + (bytes[4] ?? 0) + 2);
  const host = request.subarray(5, -2).toString();
  const port = request.readUInt16BE(request.length - 2);
  if (!request.subarray(0, 4).equals(CONNECT_BY_NAME) || !host) throw new Error('not a request to connect');

  const server = connect({ host, port, noDelay: true, ...SOCKET_OPTIONS, ...publicOnlyOptions(host) });
  client.on('close', () => server.destroy());
  await once(server, 'connect');
  // Reset the client: after a normal close, a cut-off body with no `Content-Length` would look complete.
  server.on('error', () => client.destroyed || client.resetAndDestroy());
  client.write(CONNECTED);
  client.pipe(server).pipe(client);
}

/** One message, whose first bytes tell its length. A client sends no more until it has the answer. */
async function receive(socket: Socket, lengthOf: (bytes: Buffer) => number): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  while (bytes.length < lengthOf(bytes)) bytes = Buffer.concat([bytes, ...((await once(socket, 'data')) as Buffer[])]);
  return bytes;
}
