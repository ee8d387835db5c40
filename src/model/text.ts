/** Kana, Han and Hangul, as the inside of a character class. */
const CJK = String.raw`\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}`;
/** Thai, Lao, Myanmar, Khmer and the Tai scripts: those for which Unicode leaves word breaks to a dictionary. */
const SOUTHEAST_ASIAN = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\uaa60-\uaadf`;
/** The scripts whose words no space marks off. */
export const UNSPACED = CJK + SOUTHEAST_ASIAN;

const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');
/** The segmenter's time grows with the square of a text's length, so it gets one stretch at a time. */
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]{1,500}`, 'gu');
const SOUTHEAST_ASIAN_RUN = new RegExp(`[${SOUTHEAST_ASIAN}]+`, 'gu');

let segmenter: Intl.Segmenter | undefined;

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

/** With spaces between the words of unspaced scripts, as ICU's dictionaries find them. */
export function segmentText(text: string): string {
  return text.replace(UNSPACED_RUN, (run) => {
    segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
    return ` ${Array.from(segmenter.segment(run), ({ segment }) => segment).join(' ')} `;
  });
}

/** The words of a text that Meilisearch may not find, since its own dictionaries lack some scripts of Southeast Asia. */
export function southeastAsianWords(text: string): string[] {
  return [...new Set(segmentText(text.match(SOUTHEAST_ASIAN_RUN)?.join(' ') ?? '').match(/\S+/g))];
}

export function segmentSoutheastAsian(text: string): string {
  return text.replace(SOUTHEAST_ASIAN_RUN, segmentText);
}
