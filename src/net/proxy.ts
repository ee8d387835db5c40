import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { ProxySettings } from '../model/job.ts';
import { unbracketed } from '../model/url-parts.ts';

/** The URL of the proxy to go through, or nothing to go direct. */
export function proxyFor(url: string, proxy?: ProxySettings): string | undefined {
  if (!proxy) return undefined;
  const { protocol, hostname, port } = new URL(url);
  const isSecure = protocol === 'https:' || protocol === 'wss:';
  const host = unbracketed(hostname);
  const effectivePort = port || (isSecure ? '443' : '80');
  if (proxy.bypass.some((entry) => covers(entry.trim().toLowerCase(), host, effectivePort))) return undefined;
  return isSecure ? proxy.https : proxy.http;
}

/** An entry is `*`, an address, a CIDR range, or a name with all names under it. An address or name may have a port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  if (entry.includes('/')) return isInRange(host, entry);
  const [, entryHost = entry, entryPort = port] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
  const name = entryHost.replace(/^\*?\.|^\[|\]$/g, '');
  return entryPort === port && (host === name || (!isIP(host) && host.endsWith(`.${name}`)));
}

function isInRange(host: string, range: string): boolean {
  if (!isIP(host) || isIP(host) !== isIP(range.replace(/\/.*/, '')) || !ipaddr.isValidCIDR(range)) return false;
  return ipaddr.parse(host).match(ipaddr.parseCIDR(range));
}
