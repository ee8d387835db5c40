import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { unbracketed } from '../model/url-parts.ts';

export type Lookup = (hostname: string) => Promise<{ address: string }[]>;

const PRIVATE_RANGES: [network: string, bits: number][] = [
  ['0.0.0.0', 8],
  ['10.0.0.0', 8],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['172.16.0.0', 12],
  ['192.168.0.0', 16],
  ['::', 127],
  ['fc00::', 7],
  ['fe80::', 10],
];

const privateAddresses = new BlockList();
for (const [network, bits] of PRIVATE_RANGES) privateAddresses.addSubnet(network, bits, familyOf(network));

/** Whether a host is this machine or on its local network. A name that does not resolve counts as public. */
export async function isPrivateHost(
  hostname: string,
  resolve: Lookup = (name) => lookup(name, { all: true }),
): Promise<boolean> {
  const host = unbracketed(hostname.toLowerCase()).replace(/\.$/, '');
  if (isIP(host)) return isPrivateAddress(host);
  if (host === 'localhost' || host.endsWith('.localhost')) return true;
  const answers = await resolve(host).catch(() => []);
  return answers.length > 0 && answers.every(({ address }) => isPrivateAddress(address));
}

function isPrivateAddress(address: string): boolean {
  return privateAddresses.check(address, familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
