import { parseAddress } from './address.ts';

/** Takes a name or an address; an IPv6 one with or without its brackets. */
export function isLoopback(host: string): boolean {
  return /(^|\.)localhost\.?$/i.test(host) || parseAddress(host)?.range() === 'loopback';
}
