import type { PageContent } from '../model/page-content.ts';
import { withoutQuery } from '../model/url-parts.ts';

const NOT_FOUND =
  /^(?:(?:error )?404(?: error)?\W*)?(?:(?:page )?not found|(?:this )?page (?:could not be found|does not exist))?[.!]?$/i;
/** A page may be about that error, or be the site's error page under its own name. */
const NAMES_THE_ERROR = /\b(?:404|50\d)\b|not.?found|error/i;
const TITLE_SEPARATOR = / [|·–—-] /;
/** These lead to the home page on purpose. */
const WAY_HOME = /\/(?:index|home|default|start|log-?in|sign-?in)(?:\.\w+)?\/?$/i;

export function namesAnError(url: string): boolean {
  const { pathname, hash } = new URL(url);
  return NAMES_THE_ERROR.test(pathname + hash);
}

/** The title or first heading, if it says no more than that the page is not there. */
export function notFoundNotice(
  url: string,
  { title, blocks }: Pick<PageContent, 'title' | 'blocks'>,
): string | undefined {
  if (namesAnError(url)) return undefined;
  const heading = blocks.find(({ level }) => level !== undefined)?.text ?? '';
  return [heading, ...title.split(TITLE_SEPARATOR)].find((text) => text !== '' && NOT_FOUND.test(text));
}

/** Whether an address that redirects to the home page is only another name for it. */
export function isNameForHome(key: string, home: string): boolean {
  const path = withoutQuery(key);
  return home.startsWith(path) || WAY_HOME.test(path);
}
