import ipaddr from 'ipaddr.js';
import { parseAddress } from './address.ts';

/** AS112 and AMT are public services, whose ranges ipaddr.js names. */
const PUBLIC_RANGES = new Set(['unicast', 'as112', 'as112v6', 'amt']);
/** Azure serves each machine's configuration at an address that looks public. */
const AZURE_HOST = '168.63.129.16';
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const PROTOCOL_ASSIGNMENTS = ipaddr.parseCIDR('2001::/23');
/** These lead to the IPv4 address in their last 32 bits. */
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/**
 * Whether an IP address is on the public internet. Anything in doubt is not. `isPrivateHost` errs the other way, as
 * it decides who may be crawled without a delay.
 */
export function isPublicAddress(text: string): boolean {
  const address = text.includes('%') ? undefined : parseAddress(text);
  if (!address) return false;
  if (address.kind() === 'ipv4') return PUBLIC_RANGES.has(address.range()) && address.toString() !== AZURE_HOST;
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(-4).join('.'));
  return address.match(GLOBAL_IPV6) && !address.match(PROTOCOL_ASSIGNMENTS) && PUBLIC_RANGES.has(address.range());
}
