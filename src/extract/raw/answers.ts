import type { RE2JS } from 're2js';
import type { Question } from '../../model/questions.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { compileLinear } from '../../url/linear-patterns.ts';
import { textOf } from '../tree.ts';
import { ElementFinder } from './element-finder.ts';
import type { ScriptLiterals } from './script-literals.ts';
import type { ParsedElement } from './snapshot-adapter.ts';

/** Counts and lengths are capped here: a script may test for "a few" or "too long", but hardly with a larger number. */
const MAX_MEASURE = { count: 16, length: 1000 };
const MAX_VERBATIM_CHARS = 100;
const ABSENT = '\0';

/** `isOpen`: its answers differ from page to page, so each is judged by its signs and its length. */
export type PosedQuestion = Question & { isOpen: boolean };

/** What one page would answer to one question. */
export interface Answers {
  /** The answers themselves, unless the question is open. */
  values: Set<string>;
  /** All that scripts can tell them apart by, in the ways in which they were seen to use them. */
  signs: Set<string>;
  /** The least and the greatest length or count. */
  range?: [min: number, max: number];
}

const programs = new Map<string, RE2JS | undefined>();

/** What a parsed page would answer to each question, before any script has changed it. */
export function answer(
  questions: PosedQuestion[],
  root: ParsedElement,
  url: string,
  literals: ScriptLiterals,
): Answers[] {
  let finder: ElementFinder | undefined;
  return questions.map((question) => {
    const { about, path, isOpen } = question;
    if (about === 'address') return { values: new Set(), signs: signsOf(partsOf(url), question, literals) };

    finder ??= new ElementFinder(root);
    if (about === 'count') {
      const range = rangeOf(finder.count(path), MAX_MEASURE.count);
      return { values: new Set(), signs: new Set(finder.matchesOf(path)), range };
    }
    if (about === 'size') {
      const lengths = [...finder.find(path)].map((element) => lengthOf(element, MAX_MEASURE.length));
      return { values: new Set(), signs: new Set(), range: rangeOf(lengths, MAX_MEASURE.length) };
    }
    const values = [...new Set([...finder.find(path)].flatMap((element) => read(element, question, url)))];
    if (about === 'tag' || about === 'attribute-names') return { values: new Set(), signs: new Set(values) };
    const range = rangeOf(
      values.map(({ length }) => length),
      MAX_MEASURE.length,
    );
    return { values: new Set(isOpen ? [] : values.map(verbatim)), signs: signsOf(values, question, literals), range };
  });
}

function read(element: ParsedElement, { about, attribute = '', urlPart }: Question, url: string): string | string[] {
  const { tag, attrs, children } = element;
  if (about === 'tag') return tag;
  if (about === 'attribute-names') return Object.keys(attrs);
  if (about === 'own-text') return children.filter((child) => typeof child === 'string');
  if (about === 'html') return markupOf(element);
  if (about !== 'attribute') return textOf(element);
  const value = Object.hasOwn(attrs, attribute) ? (attrs[attribute] ?? '') : ABSENT;
  return urlPart && value !== ABSENT ? (URL.parse(value, url)?.[urlPart] ?? value) : value;
}

/** The length of an element's text stands for its size. Counting stops at `limit`. */
function lengthOf({ children }: ParsedElement, limit: number): number {
  let length = 0;
  for (const child of children) {
    if (length >= limit) break;
    length += typeof child === 'string' ? child.length : lengthOf(child, limit - length);
  }
  return length;
}

function markupOf({ children }: ParsedElement): string {
  let markup = '';
  for (const child of children) {
    if (typeof child === 'string')
      markup += child.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    else {
      const attributes = Object.entries(child.attrs).map(([name, value]) => ` ${name}="${value}"`);
      markup += `<${child.tag}${attributes.join('')}>${markupOf(child)}</${child.tag}>`;
    }
  }
  return markup;
}

/** The address, its path, each folder on the way and each name in it. */
function partsOf(url: string): string[] {
  const { pathname } = new URL(url);
  const names = pathname.split('/').filter(Boolean);
  const folders = names.map((_, index) => `/${names.slice(0, index + 1).join('/')}`);
  return [url, pathname, ...folders, ...names];
}

function signsOf(values: string[], { patterns, use }: Question, literals: ScriptLiterals): Set<string> {
  const searches = patterns.map(programOf);
  const isParsed = use === 'parsed' || searches.includes(undefined);
  const signs = new Set<string>();
  for (const value of values) {
    const text = value.trim();
    // Arithmetic on a string cannot be seen, so a number or a date counts as parsed.
    if (isParsed || /^[^\p{L}]*\d[^\p{L}]*$/u.test(text) || literals.has(text)) {
      signs.add(`is ${verbatim(text)}`);
      continue;
    }
    const matches = searches.map((program) => matchesIn(text, program));
    signs.add(`matches ${matches.map(({ length }) => Math.sign(length)).join('')}`);
    // A script may read `text[0]` unseen, so a leading sign counts.
    signs.add(`starts with ${/^[^\p{L}\p{N}]?/u.exec(text)?.[0]}`);
    for (const word of literals.wordsIn(use === 'cut' ? text : matches.flat().join(' '))) signs.add(`has ${word}`);
  }
  return signs;
}

function matchesIn(text: string, program: RE2JS | undefined): string[] {
  const matcher = program?.matcher(text);
  const found: string[] = [];
  while (matcher?.find()) found.push(matcher.group() ?? '');
  return found;
}

/** The site's patterns run in linear time, or not at all. Case is ignored, since a script may have changed it first. */
function programOf(pattern: string): RE2JS | undefined {
  try {
    if (!programs.has(pattern)) programs.set(pattern, compileLinear(`(?i)${pattern}`));
  } catch {
    programs.set(pattern, undefined);
  }
  return programs.get(pattern);
}

function verbatim(value: string): string {
  return value.length > MAX_VERBATIM_CHARS ? sha256(value) : value;
}

function rangeOf(measures: number[], limit: number): Answers['range'] {
  if (measures.length === 0) return undefined;
  const min = measures.reduce((a, b) => Math.min(a, b), limit);
  const max = measures.reduce((a, b) => Math.max(a, b));
  return [min, Math.min(max, limit)];
}
