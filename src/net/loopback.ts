import { BlockList, isIP } from 'node:net';
import { unbracketed } from '../model/url-parts.ts';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Takes a name or an address; an IPv6 one with or without its brackets. */
export function isLoopback(host: string): boolean {
  const name = unbracketed(host);
  const version = isIP(name);
  if (version === 0) return /(^|\.)localhost\.?$/i.test(name);
  return LOOPBACK.check(name, version === 4 ? 'ipv4' : 'ipv6');
}
