import { dirname } from 'node:path';
import { messageOf } from '../model/errors.ts';
import { readTextFile } from './text-file.ts';
import { usageError } from './usage-error.ts';

/** A file that `run` understands. */
export type JobFile = { name: string; folder: string } & (
  | { kind: 'manifest'; text: string }
  | { kind: 'docs-scraper'; content: Record<string, unknown> }
);

const DOCS_SCRAPER_KEYS = ['index_uid', 'start_urls', 'sitemap_urls'];

/** Reads a file, or JSON that is given in its place, and tells what kind it is. */
export function readJobFile(argument: string): JobFile {
  const isInline = argument.trimStart().startsWith('{');
  const place = isInline ? { name: 'The config', folder: '.' } : { name: argument, folder: dirname(argument) };
  const text = isInline ? argument : readTextFile(argument, 'run');
  if (text.trim() === '') throw usageError(`${place.name} is empty.`);

  const isScrapers = DOCS_SCRAPER_KEYS.some((key) => text.includes(`"${key}"`));
  const content = isScrapers && text.trimStart().startsWith('{') ? parseJson(text, place.name) : {};
  return DOCS_SCRAPER_KEYS.some((key) => key in content)
    ? { ...place, kind: 'docs-scraper', content }
    : { ...place, kind: 'manifest', text };
}

function parseJson(text: string, name: string): Record<string, unknown> {
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (error) {
    // The parser's own message may quote the file, secrets and all.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : ` (line ${text.slice(0, Number(position)).split('\n').length})`;
    throw usageError(`${name} is not valid JSON${line}. Look for a comment, a stray comma or quotes other than ".`);
  }
}
