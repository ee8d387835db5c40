// A crawl publishes to a Meilisearch on the default port if one answers. That would be the developer's own,
// so every test process, and every command that a test starts, finds the port closed.
import { Socket } from 'node:net';

const SHIELDED_PORT = 7700;

// oxlint-disable-next-line typescript/unbound-method -- the trap passes the socket on as `this`
Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
  apply(connect, socket, args) {
    const [destination] = args.flat();
    if (Number(destination?.port ?? destination) !== SHIELDED_PORT) return Reflect.apply(connect, socket, args);

    const refusal = Object.assign(new Error(`connect ECONNREFUSED ${SHIELDED_PORT}`), { code: 'ECONNREFUSED' });
    socket.connecting = true;
    setImmediate(() => socket.destroy(refusal));
    return socket;
  },
});
