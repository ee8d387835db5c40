const WORD = /[\p{L}\p{N}_]+/gu;
/** A word at the edge of a string or of a part of a path, or the key of an object. */
const LITERAL_WORD = /(?<=["'`/])[\p{L}\p{N}_]+|(?<![\p{L}\p{N}_])[\p{L}\p{N}_]+(?=["'`/:])/gu;
const MAX_LITERAL_CHARS = 500;

/**
 * What a site's scripts and their data spell out. No script can be seen to use `===` or to look up a key, but either
 * needs the value to stand in its code.
 */
export class ScriptLiterals {
  readonly #code: string;
  readonly #words: Set<string>;
  readonly #literalWords: Set<string>;

  constructor(scripts: string[]) {
    this.#code = scripts.join('\n').replaceAll('\\/', '/').toLowerCase();
    this.#words = new Set(this.#code.match(WORD));
    this.#literalWords = new Set(this.#code.match(LITERAL_WORD));
  }

  /** Whether the whole text stands in the code, as a string or a key would. */
  has(text: string): boolean {
    if (text.length > MAX_LITERAL_CHARS) return false;
    const sought = text.toLowerCase();
    const words = sought.match(WORD) ?? [];
    const isPossible =
      words.every((word) => this.#words.has(word)) && (words.length !== 1 || this.#literalWords.has(words[0]));
    return isPossible && this.#code.includes(sought);
  }

  /** Whether the word stands anywhere in the code, as the name of a variable would. */
  mentions(word: string): boolean {
    return this.#words.has(word.toLowerCase());
  }

  /** The words of the text that stand in the code as a string or a key would. */
  wordsIn(text: string): string[] {
    return (text.toLowerCase().match(WORD) ?? []).filter((word) => this.#literalWords.has(word));
  }
}
