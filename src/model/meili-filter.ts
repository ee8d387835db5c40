import { cleanText } from './text.ts';

/** A string as a Meilisearch filter takes it. The comparison ignores case, so check what comes back. */
export function quoteForFilter(value: string): string {
  return `"${cleanText(value).replace(/["\\]/g, '\\$&')}"`;
}
