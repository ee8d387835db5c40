import { ACTION_WORDS } from './action-words.ts';

/** A verb of the table that a name or a label starts with, or in some languages ends with. */
export interface Action {
  kind: 'sign-out' | 'command' | 'ambiguous';
  /** About how many words there are besides. */
  objectWords: number;
}

const MAX_VERB_WORDS = 4;
const MAX_TEXT_CHARS = 100;
/** Scripts that are written without spaces. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const CHARS_PER_UNSPACED_WORD = 3;
/** The Latin letters that are not a plain one with an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ı: 'i', ł: 'l', đ: 'd' };

/** A menu repeats its labels on every page. */
const recent = new Map<string, Action | undefined>();
const MAX_RECENT = 20_000;

let verbs: Map<string, Pick<Action, 'kind'> & { isVerbLast: boolean }> | undefined;

/** The words of a label, or of a name such as `deleteOrder` or `cerrar-sesion`, in lower case and without accents. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  const plain = spaced
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  return plain.replace(/[ßıłđ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function actionIn(text: string): Action | undefined {
  if (text.length > MAX_TEXT_CHARS) return undefined;
  if (recent.size > MAX_RECENT) recent.clear();
  if (!recent.has(text)) recent.set(text, findVerb(text));
  return recent.get(text);
}

/** The longest verb counts, so "cerrar sesión" is a sign-out although "cerrar" alone is not. */
function findVerb(text: string): Action | undefined {
  verbs ??= readTable();
  const words = wordsOf(text);
  const isUnspaced = UNSPACED.test(text);
  const parts = isUnspaced ? Array.from(words.join('')) : words;

  for (
    let length = Math.min(parts.length, MAX_VERB_WORDS * (isUnspaced ? CHARS_PER_UNSPACED_WORD : 1));
    length > 0;
    length--
  ) {
    const last = verbs.get(parts.slice(-length).join(''));
    const verb = verbs.get(parts.slice(0, length).join('')) ?? (last?.isVerbLast ? last : undefined);
    const rest = parts.length - length;
    if (verb) return { kind: verb.kind, objectWords: isUnspaced ? Math.ceil(rest / CHARS_PER_UNSPACED_WORD) : rest };
  }
  return undefined;
}

function readTable(): NonNullable<typeof verbs> {
  const table: NonNullable<typeof verbs> = new Map();
  // Where two languages share a word, the graver meaning comes last and stays.
  for (const [column, kind] of [
    ['ambiguous', 'ambiguous'],
    ['commands', 'command'],
    ['signOut', 'sign-out'],
  ] as const) {
    for (const words of Object.values(ACTION_WORDS)) {
      // An address spells an umlaut with or without an "e".
      const spellings = `${words[column]},${words[column].replace(/[äöü]/g, '$&e')}`.split(',');
      for (const verb of spellings) table.set(wordsOf(verb).join(''), { kind, isVerbLast: words.isVerbLast === true });
    }
  }
  return table;
}
