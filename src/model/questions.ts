/** Something that a page's scripts have asked about the page. Any page of the site can be asked the same. */
export interface Question {
  /** Selectors, each looked up within what the one before has found. Empty for the address. */
  path: string[];
  /** `own-text` is each text node right in the element, and `size` any measure of its box. */
  about: 'address' | 'count' | 'text' | 'own-text' | 'html' | 'size' | 'tag' | 'attribute-names' | 'attribute';
  attribute?: string;
  /** The attribute was read as a URL, and this part of it. */
  urlPart?: UrlPart;
  /** The regular expressions that the answers were searched for. */
  patterns: string[];
  /** The furthest that a script went with an answer. Left out, it only searched, compared or copied it. */
  use?: 'cut' | 'parsed';
}

export const URL_PARTS = ['href', 'origin', 'protocol', 'host', 'hostname', 'pathname', 'search', 'hash'] as const;
export type UrlPart = (typeof URL_PARTS)[number];

/** What a page's scripts were seen to do during one full load. */
export interface ScriptReport {
  questions: Question[];
  /** They asked more than `MAX_QUESTIONS`, or something that only a browser can answer. */
  isIncomplete: boolean;
  /** The rules of the style sheets that have no address, which is how scripts add theirs. */
  styles: string[];
}

export const MAX_QUESTIONS = 500;
/** An answer that was searched for more patterns than this counts as parsed. */
const MAX_PATTERNS = 30;

export function questionKey({ path, about, attribute, urlPart }: Omit<Question, 'patterns'>): string {
  return JSON.stringify([path, about, attribute, urlPart]);
}

/** Adds to `known` what else was done with its answers. Says whether there was anything. */
export function addUses(known: Question, { patterns, use }: Pick<Question, 'patterns' | 'use'>): boolean {
  if (known.use === 'parsed') return false;
  const added = patterns.filter((pattern) => !known.patterns.includes(pattern));
  const before = known.use;
  known.patterns.push(...added);
  known.use = known.patterns.length > MAX_PATTERNS ? 'parsed' : (use ?? before);
  return added.length > 0 || known.use !== before;
}
