import { createRequire } from 'node:module';
import { languageTag, primaryLanguage } from '../model/language.ts';
import type { Block } from '../model/page-content.ts';
import { languagesInUrl } from '../url/url-language.ts';
import { COMMON_WORDS } from './common-words.ts';

type Franc = typeof import('franc-min');

/** Gives the language that a page's address and text point to, or nothing if they leave doubt. */
export type LanguageGuesser = (url: string, blocks: Block[]) => string | undefined;

/** franc reads no more than this. */
const SAMPLE_CHARS = 2048;
const MAX_LINES = 200;
const MAX_LINE_CHARS = 400;
/** Of a line's characters, spaces aside. Code has more. Digits and full stops do not count, as headings are numbered. */
const MAX_SYMBOL_SHARE = 0.12;
/** What a text must have of a language's common words: different ones, and a share of all its words. */
const MIN_COMMON = { words: 4, share: 0.08 };
/** With fewer words, the lack of a language's common words says nothing. */
const MIN_WORDS_TO_REFUTE = 40;
const MIN_SCRIPT_LETTERS = 20;

/** Scripts that name a language by themselves, with the share of the letters that it takes. Kana then tell Japanese from Chinese. */
const SCRIPTS: [language: string, letters: RegExp, share: number][] = [
  ['ko', /\p{sc=Hangul}/gu, 0.3],
  ['zh', /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, 0.3],
  ['el', /\p{sc=Greek}/gu, 0.5],
  ['he', /\p{sc=Hebrew}/gu, 0.5],
  ['th', /\p{sc=Thai}/gu, 0.5],
];

const WORDS = new Map(Object.entries(COMMON_WORDS).map(([language, words]) => [language, new Set(words.split(' '))]));

/** franc's tables are loaded for the first page that needs them, where Node can `require` an ES module. */
export async function createLanguageGuesser(): Promise<LanguageGuesser> {
  let franc: Franc | undefined = process.features.require_module ? undefined : await import('franc-min');

  /** franc always names one of the languages that it knows, whatever the text, so the common words have to agree. */
  function byTrigrams(sample: string, likeliest: string[]): string | undefined {
    if (likeliest.length === 0) return undefined;
    franc ??= createRequire(import.meta.url)('franc-min') as Franc;
    const language = languageTag(franc.franc(sample));
    return likeliest.find((likely) => likely === language);
  }

  return (url, blocks) => {
    const sample = proseOf(blocks);
    const words = sample.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
    const likeliest = byCommonWords(words);
    const named = languagesInUrl(url);
    const namedAs = (languages: string[]): string | undefined =>
      named.find(({ tag }) => languages.includes(primaryLanguage(tag).replace(/^no$/, 'nb')))?.tag;

    const written = byScript(sample) ?? (mixesScripts(sample) ? undefined : byTrigrams(sample, likeliest));
    // The address may add a region. If it names another language, the page has not been translated.
    if (written) return namedAs([written]) ?? written;
    if (likeliest.length > 0) return namedAs(likeliest);
    return words.length < MIN_WORDS_TO_REFUTE ? named.find(({ isAmbiguous }) => !isAmbiguous)?.tag : undefined;
  };
}

/** Lines of running text, taken evenly from all of the page's own content. */
function proseOf(blocks: Block[]): string {
  const inside = blocks.filter(({ outside }) => !outside);
  // With no main content, links count too: a table of contents may have no other prose than an English licence.
  const own = inside.length > 0 ? inside : blocks;
  const lines = everyNth(own, Math.ceil(own.length / MAX_LINES))
    .map(({ text }) => text.slice(0, Math.max(MAX_LINE_CHARS, SAMPLE_CHARS / own.length)))
    .filter((line) => count(line, /[^\p{L}\p{M}\s\d.]/gu) <= MAX_SYMBOL_SHARE * count(line, /\S/gu));
  const step = Math.ceil(lines.reduce((length, line) => length + line.length, 0) / SAMPLE_CHARS);
  return everyNth(lines, step).join(' ').slice(0, SAMPLE_CHARS);
}

function everyNth<Item>(items: Item[], step: number): Item[] {
  return items.filter((_, index) => index % step === 0);
}

function byScript(sample: string): string | undefined {
  const letters = count(sample, /\p{L}/gu);
  const [language] =
    SCRIPTS.find(([, script, share]) => count(sample, script) >= Math.max(MIN_SCRIPT_LETTERS, share * letters)) ?? [];
  const hasKana = count(sample, /[\p{sc=Hiragana}\p{sc=Katakana}]/gu) > 0.1 * count(sample, /\p{sc=Han}/gu);
  return language === 'zh' && hasKana ? 'ja' : language;
}

/** As a page does that is half translated. Latin letters have a lead, since names and commands are written in them. */
function mixesScripts(sample: string): boolean {
  const share = count(sample, /\p{sc=Latin}/gu) / count(sample, /\p{L}/gu);
  return share > 0.5 && share < 0.75;
}

/** The language whose common words are most frequent, and any that come close, as those of a related language do. */
function byCommonWords(words: string[]): string[] {
  const scores = [...WORDS].flatMap(([language, common]) => {
    const found = words.filter((word) => common.has(word));
    const isEnough = new Set(found).size >= MIN_COMMON.words && found.length >= MIN_COMMON.share * words.length;
    return isEnough ? [{ language, score: found.length }] : [];
  });
  const best = Math.max(...scores.map(({ score }) => score));
  return scores.filter(({ score }) => score >= 0.85 * best).map(({ language }) => language);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
