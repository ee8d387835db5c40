import { BlockList, isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Takes a name or an address; an IPv6 one with or without its brackets. */
export function isLoopback(host: string): boolean {
  const name = host.replace(/^\[(.*)\]$/, '$1');
  const version = isIP(name);
  if (version === 0) return /(^|\.)localhost\.?$/i.test(name);
  return LOOPBACK.check(name, version === 4 ? 'ipv4' : 'ipv6');
}

/** Any web page can point a name of its own at 127.0.0.1, and could then read pages that were crawled signed in. */
export const ownHostOnly: MiddlewareHandler = async (context, next) => {
  if (isLoopback(new URL(context.req.url).hostname)) return next();
  return context.json(
    { error: 'This server answers only as localhost. Start it with --host and a token to serve others.' },
    403,
  );
};
