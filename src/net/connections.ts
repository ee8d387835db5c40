import { setMaxListeners } from 'node:events';
import http from 'node:http';
import { unescape } from 'node:querystring';
import { afterOrigin, unbracketed, withoutFragment } from '../model/url-parts.ts';
import type { NetworkSettings } from '../model/visit.ts';
import { proxyFor } from './proxy.ts';
import { publicOnlyOptions } from './public-only.ts';

/** Node gives each of a host's addresses 250 ms to connect, which fails sound hosts that are far away. */
export const AGENT_OPTIONS = { keepAlive: true, autoSelectFamilyAttemptTimeout: 1500 };

type Settings = Pick<NetworkSettings, 'proxy' | 'insecure' | 'publicOnly'>;

export interface Route extends http.RequestOptions {
  agent: http.Agent;
  headers: Record<string, string>;
}

/** Knows the way to a URL, direct or by proxy, and keeps connections open. TLS and tunnels load on first use. */
export class Connections {
  readonly #settings: Settings;
  readonly #agents = new Map<string, Promise<http.Agent>>();
  readonly #closing = new AbortController();

  constructor(settings: Settings) {
    this.#settings = settings;
    setMaxListeners(0, this.#closing.signal);
  }

  async routeTo(url: URL): Promise<Route> {
    const proxy = proxyFor(url.href, this.#settings.proxy);
    const path = withoutFragment(afterOrigin(url.href));
    const guard = this.#settings.publicOnly ? publicOnlyOptions(proxy ? new URL(proxy).hostname : url.hostname) : {};
    const common = { ...guard, path, headers: { host: url.host }, rejectUnauthorized: !this.#settings.insecure };
    if (!proxy) return { ...common, ...addressOf(url), agent: await this.#direct(url.protocol) };
    if (url.protocol === 'https:') return { ...common, ...addressOf(url), agent: await this.#tunnel(proxy, guard) };

    const proxyUrl = new URL(proxy);
    return {
      ...common,
      ...addressOf(proxyUrl),
      // Unless it is told, Node checks an https proxy's certificate against the `Host` header.
      ...(proxyUrl.protocol === 'https:' && { servername: serverNameOf(proxyUrl) }),
      path: url.origin + path,
      headers: { ...common.headers, ...authorizationFor(proxyUrl) },
      agent: await this.#direct(proxyUrl.protocol),
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const agent of await Promise.all(this.#agents.values())) agent.destroy();
  }

  #direct(protocol: string): Promise<http.Agent> {
    return this.#agent(protocol, async () => {
      const { Agent } = protocol === 'https:' ? await import('node:https') : http;
      return new Agent(AGENT_OPTIONS);
    });
  }

  #tunnel(proxy: string, guard: Pick<Route, 'lookup'>): Promise<http.Agent> {
    return this.#agent(proxy, async () => {
      const { HttpsProxyAgent } = await import('https-proxy-agent');
      // The signal reaches tunnels that are still being set up, which `destroy` does not.
      const options = { ...AGENT_OPTIONS, rejectUnauthorized: !this.#settings.insecure, signal: this.#closing.signal };
      const agent = new HttpsProxyAgent(proxy, { ...options, ...guard });
      // Left unset, it is guessed from the call stack.
      agent.protocol = 'https:';
      return agent;
    });
  }

  #agent(name: string, create: () => Promise<http.Agent>): Promise<http.Agent> {
    const agent = this.#agents.get(name) ?? create();
    this.#agents.set(name, agent);
    return agent;
  }
}

function addressOf({ protocol, hostname, port }: URL): Pick<Route, 'protocol' | 'host' | 'port'> {
  // Browsers take every name under `localhost` for this machine; not every resolver does.
  const host = hostname.endsWith('.localhost') ? 'localhost' : unbracketed(hostname);
  return { protocol, host, port: port || (protocol === 'https:' ? 443 : 80) };
}

/** TLS allows no address as a server name. */
function serverNameOf({ hostname }: URL): string {
  return /^\[|^[\d.]+$/.test(hostname) ? '' : hostname;
}

function authorizationFor({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const credentials = Buffer.from(`${unescape(username)}:${unescape(password)}`);
  return { 'proxy-authorization': `Basic ${credentials.toString('base64')}` };
}
