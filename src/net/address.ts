import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { unbracketed } from '../model/url-parts.ts';

/** The IP address that a host is, with or without brackets. An IPv4-mapped one is given as IPv4. */
export function parseAddress(host: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const text = unbracketed(host).replace(/%.*/, '');
  const version = isIP(text);
  // ipaddr.js also takes octal and short forms, and reads `::1.2.3.4` as a mapped address unless it is in hex.
  return version ? ipaddr.process(version === 4 ? text : unbracketed(new URL(`http://[${text}]`).hostname)) : undefined;
}
