/** Thai, Lao, kana, Han and Hangul, as the inside of a character class: scripts whose words no space marks off. */
export const UNSPACED = String.raw`\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}`;

const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');

/** Letters that Unicode does not take apart, with what people type for them. */
const PLAIN_FORMS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
/** Accents, and the vowel signs of Hebrew and Arabic, as the inside of a character class. */
export const ACCENTS = String.raw`\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670`;
const FOLDED = new RegExp(`[${ACCENTS}${Object.keys(PLAIN_FORMS).join('')}]`, 'g');

/** SQLite cuts text at a NUL, and Meilisearch refuses half a surrogate pair. Offsets into the text stay valid. */
export function cleanText(text: string): string {
  return text.toWellFormed().replaceAll('\0', ' ');
}

/** In lower case, without accents, ligatures or wide forms. */
export function foldText(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(FOLDED, (character) => PLAIN_FORMS[character] ?? '')
    .normalize('NFC');
}

/**
 * Text as the full-text index takes it, from a document or a query. Each character of an unspaced script becomes a
 * token, so a word in such a script is found as a phrase, with no dictionary.
 */
export function indexableText(text: string): string {
  return foldText(cleanText(text)).replace(UNSPACED_CHARACTER, ' $& ');
}
