import { type HttpResponse } from './http-response.ts';

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** For a file that is no page: robots.txt, a script, a picture. RFC 9309 asks for as many. */
export const MAX_FILE_REDIRECTS = 5;

export function isRedirect(status: number, headers: Record<string, string>): boolean {
  return REDIRECT_STATUSES.has(status) && headers.location !== undefined;
}

/** Where an answer to a request for `url` leads, if it is a redirect to an http(s) URL. */
export function redirectTarget(
  { status, headers }: Pick<HttpResponse, 'status' | 'headers'>,
  url: string,
): URL | undefined {
  const target = isRedirect(status, headers) ? URL.parse(headers.location ?? '', url) : null;
  return target && /^https?:$/.test(target.protocol) ? target : undefined;
}
