export const DATABASE_URL_FORM =
  'must have the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? or # in the password percent-encoded';

/** A URL with no host names its socket's folder in `?host=`. */
export function isDatabaseUrl(input: string): boolean {
  const url = URL.parse(input.replace('@/', '@localhost/'));
  if (url === null || !/^postgres(?:ql)?:\/\//i.test(input)) return false;
  // After a bare delimiter the rest of a password would be read as the name of a database, and shown as one.
  return !input.includes('#') && !url.pathname.includes('@') && !/^[^=]*@/.test(url.search);
}
