import type { FrontEnd } from './front-end.ts';
import { usageError } from './usage-error.ts';

/** Checks the `redis` option, which no message repeats, and adds the environment's password if it has none. */
export function redisUrl(input: string, { env, nameOf }: FrontEnd): string {
  const url = URL.parse(input.includes('://') ? input.trim() : `redis://${input.trim()}`);
  if (!url || !isWellFormed(url)) {
    throw usageError(
      `${nameOf('redis')} must be a URL such as redis://host:6379 or rediss://user:password@host/0, with any / ? # or % in the password percent-encoded.`,
    );
  }
  url.password ||= encodeURIComponent(env.RENDER_CRAWL_REDIS_PASSWORD?.trim() ?? '');
  return url.href;
}

function isWellFormed({ protocol, hostname, username, password, pathname, search, hash }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
  } catch {
    return false;
  }
  return /^rediss?:$/.test(protocol) && hostname !== '' && /^(\/\d*)?$/.test(pathname + search + hash);
}
