import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { type DetailedPeerCertificate, TLSSocket } from 'node:tls';
import type { Agent, buildConnector, Dispatcher } from 'undici';
import { afterOrigin, unbracketed, withoutFragment } from '../model/url-parts.ts';
import type { NetworkSettings } from '../model/visit.ts';
import { trustedContext } from './authorities.ts';
import { unlessAborted } from './deadline.ts';
import { proxyFor } from './proxy.ts';
import { publicOnlyOptions } from './public-only.ts';

/** Node gives each of a host's addresses 250 ms to connect, which fails sound hosts that are far away. */
export const SOCKET_OPTIONS = { autoSelectFamilyAttemptTimeout: 1500 };
/** Callers set the time limits. The header size is Chromium's: 16 KiB is too little for some sites' cookies. */
const AGENT_OPTIONS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };

/** The parts of undici in use. Its entry point takes four times as long to load, and sets the global dispatcher. */
interface UndiciModules {
  'dispatcher/agent': typeof Agent;
  'core/connect': typeof buildConnector;
  'api/api-request': (this: Agent, options: Dispatcher.RequestOptions) => Promise<Dispatcher.ResponseData>;
  'api/api-connect': (this: Agent, options: Dispatcher.ConnectOptions) => Promise<Dispatcher.ConnectData>;
}
const require = createRequire(import.meta.url);
const undici = <Name extends keyof UndiciModules>(name: Name) =>
  require(`undici/lib/${name}.js`) as UndiciModules[Name];

type Settings = Pick<NetworkSettings, 'proxy' | 'insecure' | 'publicOnly'>;
type Message = Pick<Dispatcher.RequestOptions, 'method' | 'body'> & { headers: Record<string, string> };

/** Sends a request directly or by proxy, and keeps connections open. undici loads with the first instance. */
export class Connections {
  readonly #Agent = undici('dispatcher/agent');
  readonly #request = undici('api/api-request');
  readonly #settings: Settings;
  /** By the URL of the proxy that the agent tunnels through, if any. */
  readonly #agents = new Map<string | undefined, Agent>();
  /** Errors of sockets that had been answered on before: the server closed them just as they were used again. */
  readonly #staleErrors = new WeakSet<Error>();
  /** Also ends sockets that are still connecting, which an agent does not know of. */
  #closing = new AbortController();
  /** By protocol. */
  readonly #connectors = new Map<string, buildConnector.connector>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Resolves when the headers have arrived. `signal` goes on to cover the body. */
  async send(url: URL, message: Message, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const { origin, tunnel, proxy } = this.#routeTo(url);
    const path = (proxy ? url.origin : '') + withoutFragment(afterOrigin(url.href));
    const headers = { host: url.host, ...message.headers };
    // Without `reset: false`, undici closes the connection after a HEAD.
    const options = { ...message, origin, path, headers, signal, reset: false, ...(proxy && toProxy(proxy, headers)) };
    // undici holds back an abort until it has connected.
    const attempt = () => unlessAborted(signal, () => this.#request.call(this.#agent(tunnel), options));

    // undici frees a connection one turn of the event loop after its response.
    await new Promise((resolve) => setImmediate(resolve));
    const response = await attempt().catch((error: Error) => {
      if (signal.aborted || !this.#staleErrors.has(error)) throw error;
      // The agent's other idle connections are no younger.
      this.#agents.get(tunnel)?.close(() => {});
      this.#agents.delete(tunnel);
      return attempt();
    });
    if (response.statusCode !== 407) return response;
    response.body.on('error', () => {}).destroy();
    throw proxyRefusal(407);
  }

  /** Connects as a request would, TLS included, and hangs up without having sent one. Gives the server's certificate. */
  check(url: URL, signal: AbortSignal): Promise<DetailedPeerCertificate | undefined> {
    const { origin, tunnel } = this.#routeTo(url);
    return unlessAborted(signal, async () => {
      const socket = await this.#connect(new URL(origin), tunnel);
      const certificate = socket instanceof TLSSocket ? socket.getPeerCertificate(true) : undefined;
      socket.destroy();
      return certificate;
    });
  }

  /** Ends all connections. A later request makes new ones. */
  async close(): Promise<void> {
    const destroyed = [...this.#agents.values()].map((agent) => agent.destroy());
    this.#agents.clear();
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#connectors.clear();
    await Promise.all(destroyed);
  }

  /** An https URL is tunnelled through its proxy. For an http URL, the proxy is the server. */
  #routeTo(url: URL): { origin: string; tunnel?: string; proxy?: URL } {
    const via = proxyFor(url.href, this.#settings.proxy);
    if (!via || url.protocol === 'https:') return { origin: url.origin, tunnel: via };
    const proxy = new URL(via);
    return { origin: proxy.origin, proxy };
  }

  #agent(tunnel?: string): Agent {
    const connect: buildConnector.connector = (target, callback) =>
      void this.#connect(target, tunnel).then(
        (socket) => callback(null, socket),
        (error: Error) => callback(error, null),
      );
    const agent = this.#agents.get(tunnel) ?? new this.#Agent({ ...AGENT_OPTIONS, connect });
    this.#agents.set(tunnel, agent);
    return agent;
  }

  async #connect(target: buildConnector.Options, tunnel: string | undefined): Promise<Socket> {
    const { host, protocol, port, servername } = target;
    const { insecure, publicOnly } = this.#settings;
    const httpSocket = tunnel ? await this.#openTunnel(new URL(tunnel), port ? `${host}` : `${host}:443`) : undefined;
    // `publicOnlyOptions` throws for a private IP address, so it is called for every connection.
    const guard = publicOnly ? publicOnlyOptions(tunnel ? new URL(tunnel).hostname : target.hostname) : {};
    const options = { ...SOCKET_OPTIONS, ...guard, rejectUnauthorized: !insecure, signal: this.#closing.signal };
    setMaxListeners(0, options.signal);
    const secureContext = protocol === 'https:' ? trustedContext() : undefined;
    const connect = this.#connectors.get(protocol) ?? undici('core/connect')({ ...options, secureContext, timeout: 0 });
    this.#connectors.set(protocol, connect);
    // Browsers take every name under `localhost` for this machine; not every resolver does.
    const hostname = target.hostname.endsWith('.localhost') ? 'localhost' : unbracketed(target.hostname);
    const socket = await new Promise<Socket>((resolve, reject) =>
      connect({ host, hostname, protocol, port, servername, httpSocket }, (...result) =>
        result[0] === null ? resolve(result[1]) : reject(result[0]),
      ),
    );
    return socket.on('error', (error: NodeJS.ErrnoException) => {
      if (socket.bytesRead > 0 && isCutOff(error)) this.#staleErrors.add(error);
    });
  }

  async #openTunnel(proxy: URL, authority: string): Promise<Socket> {
    const options = { origin: proxy.origin, path: authority, ...toProxy(proxy, { host: authority }) };
    const { statusCode, socket } = await undici('api/api-connect')
      .call(this.#agent(), options)
      .catch((error: NodeJS.ErrnoException) => {
        // For its own socket error, undici would connect again without end.
        throw isCutOff(error) ? new Error(error.message, { cause: error }) : error;
      });
    socket.on('error', () => {});
    if (statusCode === 200) return socket as Socket;
    socket.destroy();
    throw proxyRefusal(statusCode);
  }
}

/** Whether the connection was cut while in use. */
export function isCutOff({ code }: { code?: string }): boolean {
  return code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET';
}

/** A proxy's refusal must not pass for the site's answer: a 404 would remove the page from the index. */
function proxyRefusal(status: number): Error {
  return new Error(`the proxy answered ${status}`);
}

/** Without the empty `servername`, an https proxy's certificate is checked against the `Host` header. */
function toProxy({ username, password }: URL, headers: Record<string, string>) {
  const credentials = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  const authorization = username || password ? { 'proxy-authorization': `Basic ${credentials}` } : undefined;
  return { servername: '', headers: { ...authorization, ...headers } };
}
