const WORD = /\w{4,64}/g;
/** As in `snake_case`, `camelCase` or `CAPITALS`. */
const IDENTIFIER = /[a-zA-Z\d]_[a-zA-Z]|[a-z][A-Z]|^[A-Z]{4}/;
const LEAST_MENTIONS = 3;
const MAX_KEPT = 30;

/**
 * The names from code that a text dwells on, the most frequent first. Meilisearch does not count how often a word
 * occurs, so without these a page that lists a name once ranks with the page that explains it.
 */
export function identifiersIn(text: string): string[] {
  const mentions = new Map<string, number>();
  for (const word of text.match(WORD) ?? []) {
    if (IDENTIFIER.test(word)) mentions.set(word, (mentions.get(word) ?? 0) + 1);
  }
  return [...mentions]
    .filter(([, count]) => count >= LEAST_MENTIONS)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_KEPT)
    .map(([word]) => word);
}
