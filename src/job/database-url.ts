import type { FrontEnd } from './front-end.ts';
import { usageError } from './usage-error.ts';

export const DATABASE_URL_FORM =
  'must have the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? or # in the password percent-encoded';

/** A URL with no host names its socket's folder in `?host=`. */
export function isDatabaseUrl(input: string): boolean {
  const url = URL.parse(input.replace('@/', '@localhost/'));
  if (url === null || !/^postgres(?:ql)?:\/\//i.test(input)) return false;
  // After a bare delimiter the rest of a password would be read as the name of a database, and shown as one.
  return !input.includes('#') && !url.pathname.includes('@') && !/^[^=]*@/.test(url.search);
}

/** The URL that was given, or else the environment's. No message repeats it. */
export function databaseUrl(given: string | undefined, { env, nameOf }: Pick<FrontEnd, 'env' | 'nameOf'>): string {
  const url = (given ?? env.DATABASE_URL)?.trim();
  if (!url) throw usageError(`Name the database with ${nameOf('databaseUrl')} or DATABASE_URL.`);
  if (isDatabaseUrl(url)) return url;
  throw usageError(`${given === undefined ? 'DATABASE_URL' : nameOf('databaseUrl')} ${DATABASE_URL_FORM}.`);
}
