import { messageOf } from '../model/errors.ts';
import { readTextFile } from './text-file.ts';
import { usageError } from './usage-error.ts';

/** A file that `run` understands. */
export interface JobFile {
  kind: 'docs-scraper';
  name: string;
  content: Record<string, unknown>;
}

const DOCS_SCRAPER_KEYS = ['index_uid', 'start_urls', 'sitemap_urls'];

/** Reads a file, or JSON that is given in its place, and tells what kind it is. */
export function readJobFile(argument: string): JobFile {
  const isInline = argument.trimStart().startsWith('{');
  const name = isInline ? 'The config' : argument;
  const content = parseJson(isInline ? argument : readTextFile(argument, 'run'), name);
  if (isObject(content) && DOCS_SCRAPER_KEYS.some((key) => key in content))
    return { kind: 'docs-scraper', name, content };
  throw usageError(
    `${name} is not a docs-scraper config, which is an object with index_uid, start_urls and selectors.`,
  );
}

function parseJson(text: string, name: string): unknown {
  if (text.trim() === '') throw usageError(`${name} is empty.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message may quote the file, secrets and all.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : ` (line ${text.slice(0, Number(position)).split('\n').length})`;
    throw usageError(`${name} is not valid JSON${line}. Look for a comment, a stray comma or quotes other than ".`);
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
