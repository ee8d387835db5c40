// "2 minutes ago" reads differently on every visit, although nobody has edited the page. So a text is compared with
// each such time replaced. How a language words them comes from Intl.RelativeTimeFormat.
// A time to come stays: "Delivery in 5 days" is as likely a promise as a countdown, and an edit to it must be written.
import { escapeRegExp } from './escape-regexp.ts';
import { languageTag } from './language.ts';

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
const STYLES = ['long', 'short', 'narrow'] as const;
/** Between them they bring out a language's plural forms. */
const AMOUNTS = [1, 2, 3, 5, 6, 7, 11, 21, 100];
/** Not the end of a longer number: "1,500 years ago" is no time stamp. */
const NUMBER = String.raw`(?<!\p{Nd}[.,]?)\p{Nd}{1,3}`;
/** Stands for 1, as in "an hour ago" and "vor einer Stunde". */
const ARTICLE = String.raw`(?<!\p{L})\p{L}{1,6}(?=\s)`;
/** What date libraries add in English, of which Intl knows nothing. */
const ENGLISH = { moment: 'just now', vagueAmount: 'a few', hedges: ['about', 'almost', 'over', 'less than'] };
const MAX_LABEL_CHARS = 80;
const ENDS_A_SENTENCE = /\p{Sentence_Terminal}$/u;

interface Patterns {
  /** Every time holds one of these. Most texts hold none, which is many times quicker to find out. */
  clue: RegExp;
  /** Amounts of time that have passed, which may stand anywhere. */
  elapsed: RegExp;
  /** "yesterday" and "last week". In a sentence those are the author's words, so they count only in a label. */
  inLabel: RegExp;
  /** What replaces a time. As the language's word for "now", it makes that word one of the times. */
  now: string;
}

const patternsByLocale = new Map<string, Patterns>();
/** Intl is slow to resolve a locale, and most pages have the language of the one before. */
let latest: { lang: string; locale: string } | undefined;

/** Makes a function that writes "now" for each past time in a text, be it in this language or in English. */
export function relativeTimeMask(lang: string): (text: string) => string {
  if (latest?.lang !== lang) latest = { lang, locale: localeOf(lang) };
  const { locale } = latest;
  const patterns = patternsByLocale.get(locale) ?? patternsOf(locale);
  patternsByLocale.set(locale, patterns);
  const { clue, elapsed, inLabel, now } = patterns;

  function maskLine(line: string): string {
    if (!clue.test(line)) return line;
    const masked = line.replace(elapsed, now);
    if (masked.length > MAX_LABEL_CHARS) return masked;
    const asLabel = masked.replace(inLabel, now);
    return ENDS_A_SENTENCE.test(asLabel) ? masked : asLabel;
  }
  return (text) => (clue.test(text) ? text.split('\n').map(maskLine).join('\n') : text);
}

function localeOf(lang: string): string {
  return new Intl.RelativeTimeFormat([languageTag(lang) ?? 'en', 'en']).resolvedOptions().locale;
}

function patternsOf(locale: string): Patterns {
  const [elapsed, inLabel] = [new Wordings(), new Wordings()];
  for (const language of new Set([locale, 'en'])) {
    for (const style of STYLES) {
      const inNumbers = new Intl.RelativeTimeFormat(language, { style });
      const inWords = new Intl.RelativeTimeFormat(language, { style, numeric: 'auto' });
      for (const unit of UNITS) {
        for (const amount of AMOUNTS) elapsed.add(inNumbers.formatToParts(-amount, unit), NUMBER);
        for (const amount of [-2, -1]) inLabel.add(inWords.formatToParts(amount, unit), NUMBER);
        if (style !== 'long') continue;
        elapsed.add(inNumbers.formatToParts(-1, unit), ARTICLE);
        if (language === 'en') elapsed.add(inNumbers.formatToParts(-3, unit), wordsPattern(ENGLISH.vagueAmount));
      }
    }
  }
  const hedge = String.raw`(?:(?<!\p{L})(?:${ENGLISH.hedges.map(wordsPattern).join('|')})\s)?`;
  const moment = wordsPattern(ENGLISH.moment);
  return {
    clue: new RegExp([...elapsed.clues, ...inLabel.clues, moment].join('|'), 'u'),
    elapsed: new RegExp(`${hedge}${elapsed.pattern()}|${moment}`, 'gu'),
    inLabel: new RegExp(inLabel.pattern(), 'gu'),
    now: new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }).format(0, 'second'),
  };
}

/** Gathers the wordings of times into one pattern. Those that start alike share a branch, which keeps it fast. */
class Wordings {
  /** A short pattern for a part of each wording. */
  readonly clues = new Set<string>();
  readonly #endingsByStart = new Map<string, Set<string>>();

  /** `amount` is the pattern that takes the place of the number, if there is one. */
  add(parts: Intl.RelativeTimeFormatPart[], amount: string): void {
    const at = parts.findIndex(({ type }) => type === 'integer');
    const textOf = (some: typeof parts): string => some.map(({ value }) => value).join('');
    const [before, after] = at < 0 ? ['', textOf(parts)] : [textOf(parts.slice(0, at)), textOf(parts.slice(at + 1))];
    // Some languages shorten a time to "-5 min", which is as likely a measurement.
    if (before !== '' && !/\p{L}/u.test(before)) return;
    const opening = before === '' && at >= 0 ? '' : String.raw`(?<!\p{Ll})${wordsPattern(before)}`;
    const start = at < 0 ? opening : opening + amount;
    const lastWord = after.replace(/.*\s(?=\S)/, '');
    if (before !== '' && amount === NUMBER) this.clues.add(String.raw`${wordsPattern(before)}\p{Nd}`);
    else this.clues.add(wordsPattern(at < 0 ? after : lastWord));
    this.#endingsByStart.set(start, (this.#endingsByStart.get(start) ?? new Set<string>()).add(after));
  }

  /** A time may touch the next word if that starts with a capital, as two inline elements do. */
  pattern(): string {
    const branches = Array.from(this.#endingsByStart, ([start, endings]) => {
      const longestFirst = [...endings].sort((a, b) => b.length - a.length);
      return `${start}(?:${longestFirst.map(wordsPattern).join('|')})`;
    });
    return String.raw`(?:${branches.join('|')})(?!\p{Ll})`;
  }
}

/** Each word may start with a capital. Sites differ in their spaces, as in "3日前" and "3 日前". */
function wordsPattern(words: string): string {
  return escapeRegExp(words)
    .replace(/(?<=^|\s)\p{Ll}/gu, (letter) => `[${letter}${letter.toUpperCase()}]`)
    .replace(/\s/g, String.raw`[^\S\n]?`);
}
