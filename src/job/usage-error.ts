import { RenderCrawlError } from '../model/errors.ts';

const QUOTED_LENGTH = 80;

export function usageError(message: string): RenderCrawlError {
  return new RenderCrawlError('usage', message);
}

/** Repeats the user's input in a message, without what may be a password or a token in a URL. */
export function quote(input: string): string {
  // Input may be long and a stranger's, so each expression is anchored and has one way to match.
  const masked = input
    .replace(/^.*@/s, (user) => `${/^.*?:\/\//s.exec(user)?.[0] ?? ''}***@`)
    .replace(/^([^?]*)\?[^=]*=.*/s, '$1?…');
  return `"${masked.length > QUOTED_LENGTH ? `${masked.slice(0, QUOTED_LENGTH)}…` : masked}"`;
}
