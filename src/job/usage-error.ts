import { RenderCrawlError } from '../model/errors.ts';

const QUOTED_LENGTH = 80;

export function usageError(message: string): RenderCrawlError {
  return new RenderCrawlError('usage', message);
}

/** Repeats the user's input in a message, without what may be a password or a token in a URL. */
export function quote(input: string): string {
  const masked = input.replace(/^(.*?:\/\/)?.*@/s, '$1***@').replace(/\?.*=.*/s, '?…');
  return `"${masked.length > QUOTED_LENGTH ? `${masked.slice(0, QUOTED_LENGTH)}…` : masked}"`;
}
