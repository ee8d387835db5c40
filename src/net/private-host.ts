import { lookup } from 'node:dns/promises';
import { parseAddress } from './address.ts';
import { isLoopback } from './loopback.ts';

export type Lookup = (hostname: string) => Promise<{ address: string }[]>;

const PRIVATE_RANGES = new Set<string | undefined>(['unspecified', 'loopback', 'linkLocal', 'private', 'uniqueLocal']);

/** Whether a host is this machine or on its local network. A name that does not resolve counts as public. */
export async function isPrivateHost(
  hostname: string,
  resolve: Lookup = (name) => lookup(name, { all: true }),
): Promise<boolean> {
  const host = hostname.toLowerCase().replace(/\.$/, '');
  if (isLoopback(host)) return true;
  const answers = parseAddress(host) ? [{ address: host }] : await resolve(host).catch(() => []);
  return answers.length > 0 && answers.every(({ address }) => PRIVATE_RANGES.has(parseAddress(address)?.range()));
}
