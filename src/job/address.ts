import { isIP } from 'node:net';
import { isLoopback } from '../net/loopback.ts';

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
/** Each of these would parse as a host or a user name once a scheme is put before it. */
const NOT_A_HOST = /^(?:[./\\~]|[a-z]:[\\/]|https?(?::(?!\/\/)|\/\/)|(?:about|data|file|javascript|mailto|tel):)/i;
const HOSTNAME = /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:.]+\])$/;

/**
 * Reads an http(s) address as a person types it. Without a scheme, what looks like a development or internal server
 * gets http and the rest https.
 */
export function parseAddress(input: string): URL | undefined {
  const text = input.trim();
  if (NOT_A_HOST.test(text)) return undefined;
  const url = URL.parse(SCHEME.test(text) ? text : `${likelyScheme(text)}://${text}`);
  return url !== null && /^https?:$/.test(url.protocol) && HOSTNAME.test(url.hostname) ? url : undefined;
}

/** An address that has nothing but a scheme, a host and a port. */
export function parseOrigin(input: string): string | undefined {
  const url = parseAddress(input);
  return url !== undefined && url.href === `${url.origin}/` ? url.origin : undefined;
}

/** The address of a server, without a last slash. It may have a path, but no password or query. */
export function parseServer(input: string): string | undefined {
  const url = parseAddress(input);
  return url !== undefined && url.href === url.origin + url.pathname ? url.href.replace(/\/$/, '') : undefined;
}

function likelyScheme(text: string): 'http' | 'https' {
  // A scheme that has no default port keeps `:80` and `:443` visible.
  const { hostname = '', port = '' } = URL.parse(`unknown://${text}`) ?? {};
  if (port !== '') return port === '443' ? 'https' : 'http';
  return isLoopback(hostname) || isIP(hostname) !== 0 || !hostname.includes('.') ? 'http' : 'https';
}
