import type { ProxySettings } from '../model/job.ts';
import { isLoopback } from '../net/loopback.ts';
import type { Environment, FrontEnd } from './front-end.ts';
import type { CheckedOptions } from './options.ts';
import { usageError } from './usage-error.ts';

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

/** A proxy that is asked for takes every request. */
export function proxySettingsOf(
  { proxy, seeds }: CheckedOptions,
  { env, nameOf }: FrontEnd,
): ProxySettings | undefined {
  if (proxy === undefined) return proxyInEnvironment(env, seeds);
  const url = proxyUrl(nameOf('proxy'), proxy);
  return { http: url, https: url, bypass: [] };
}

/** One from the environment is spared `NO_PROXY` and this machine. */
export function proxyInEnvironment(env: Environment, seeds: URL[] = []): ProxySettings | undefined {
  const listed: string[] = variable(env, 'no_proxy')?.value.match(/[^\s,]+/g) ?? [];
  if (listed.includes('*')) return undefined;

  const [http, https] = ['http_proxy', 'https_proxy'].map((name) => {
    const found = variable(env, name) ?? variable(env, 'all_proxy');
    return found && proxyUrl(found.name, found.value);
  });
  if (http === undefined && https === undefined) return undefined;

  const localSeeds = seeds.map((seed) => seed.hostname).filter(isLoopback);
  return { http, https, bypass: [...new Set([...listed, ...LOOPBACK_HOSTS, ...localSeeds])] };
}

/** The lower-case name comes first, as in curl. */
function variable(env: Environment, lowerCaseName: string): { name: string; value: string } | undefined {
  return [lowerCaseName, lowerCaseName.toUpperCase()]
    .map((name) => ({ name, value: env[name]?.trim() ?? '' }))
    .find(({ value }) => value !== '');
}

/** Without a scheme, a proxy speaks http. */
export function parseProxy(text: string): URL | null {
  return URL.parse(text.includes('://') ? text : `http://${text}`);
}

function proxyUrl(source: string, value: string): string {
  const url = parseProxy(value);
  if (url === null) throw usageError(`${source} must be a URL such as http://proxy.example.com:3128.`);
  if (!/^https?:$/.test(url.protocol)) {
    throw usageError(`${source} names a ${url.protocol.slice(0, -1)} proxy, but only http and https proxies work.`);
  }
  return url.href;
}
