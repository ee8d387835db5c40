import { BlockList, isIP } from 'node:net';

/** IANA's special-purpose ranges that are not reachable from everywhere, multicast, and what is reserved. */
const SPECIAL_IPV4 = rangesOf(`
  0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
  192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
`);
/** Azure serves each machine's configuration at an address that looks public. */
SPECIAL_IPV4.addAddress('168.63.129.16');

const GLOBAL_IPV6 = rangesOf('2000::/3');
/** Protocol assignments such as Teredo, documentation, and 6to4. */
const SPECIAL_IPV6 = rangesOf('2001::/23 2001:db8::/32 2002::/16 3fff::/20');
/** Mapped addresses and NAT64, which lead to the IPv4 address in their last 32 bits. */
const CARRIERS = rangesOf('::ffff:0:0/96 64:ff9b::/96');

/**
 * Whether an IP address is on the public internet. Anything in doubt is not. `isPrivateHost` errs the other way, as
 * it decides who may be crawled without a delay.
 */
export function isPublicAddress(address: string): boolean {
  const version = isIP(address);
  if (version === 4) return !SPECIAL_IPV4.check(address);
  if (version !== 6 || address.includes('%')) return false;
  if (CARRIERS.check(address, 'ipv6')) return isPublicAddress(carriedBy(address));
  return GLOBAL_IPV6.check(address, 'ipv6') && !SPECIAL_IPV6.check(address, 'ipv6');
}

function carriedBy(address: string): string {
  const groups = new URL(`http://[${address}]`).hostname.slice(1, -1).split(':').slice(-2);
  return Buffer.from(groups.map((group) => group.padStart(4, '0')).join(''), 'hex').join('.');
}

function rangesOf(ranges: string): BlockList {
  const list = new BlockList();
  for (const [, network = '', bits] of ranges.matchAll(/(\S+)\/(\d+)/g))
    list.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
  return list;
}
