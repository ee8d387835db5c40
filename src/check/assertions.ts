import { select } from '../extract/selector.ts';
import { isUnseen, tidy } from '../extract/tree.ts';
import { escapeRegExp } from '../model/escape-regexp.ts';
import type { CheckJob, Requirement } from '../model/finding.ts';
import type { PageNotes } from '../model/inspection.ts';
import { toRegExp } from '../model/pattern.ts';
import { Mark, type SnapshotElement } from '../model/snapshot.ts';
import { percentDecoded } from '../model/url-parts.ts';
import type { Observation, Page } from './rule.ts';

// The team's own rules: text that no page may show, and elements that a page must have.

const CONTEXT_CHARS = 30;
const MAX_FORBIDDEN = 20;

export type Assertions = Pick<CheckJob, 'forbidTexts' | 'requirements'>;
export type Breaches = Pick<PageNotes, 'forbiddenTexts' | 'missingElements'>;

/** `urls` are the address that was asked for and the one that the page ended at. */
export function findBreaches(
  root: SnapshotElement,
  urls: string[],
  { forbidTexts, requirements }: Assertions,
): Breaches {
  const required = requirements.filter((requirement) => urls.some((url) => appliesTo(requirement, url)));
  if (forbidTexts.length + required.length === 0) return {};
  const { lines, elements } = shownIn(root);
  const excerpts = forbidTexts
    .map(toRegExp)
    .flatMap((pattern) => lines.flatMap((line) => excerptOf(line, pattern) ?? []));
  const isMissing = (selector: string): boolean =>
    ![...select(root, selector)].some((element) => elements.has(element));
  return {
    forbiddenTexts: [...new Set(excerpts)].slice(0, MAX_FORBIDDEN),
    missingElements: required.map(({ selector }) => selector).filter(isMissing),
  };
}

/** A last slash makes no difference, a query only if the path has one, and `*` stands for anything. */
function appliesTo({ path }: Requirement, url: string): boolean {
  const { pathname, search, hash } = new URL(url);
  const plain = (route: string): string => percentDecoded(route).replace(/\/(?=[?#]|$)/, '');
  const parts = plain(path).split('*').map(escapeRegExp);
  return new RegExp(`^${parts.join('.*')}$`).test(plain(pathname + (path.includes('?') ? search : '') + hash));
}

export function forbiddenText({ url, forbiddenTexts = [] }: Page): Observation[] {
  return forbiddenTexts.map((text) => ({
    rule: 'forbidden-text',
    url,
    message: `shows "${text}"`,
    knownByMessage: true,
    spotlight: { text },
  }));
}

/** A page that is dead or has failed has a worse finding already. */
export function missingElement({ url, outcome, missingElements = [] }: Page): Observation[] {
  if (outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return missingElements.map((selector) => ({
    rule: 'missing-element',
    url,
    message: `shows no ${selector}`,
    knownAs: `${url} ${selector}`,
  }));
}

/** A rule that no page was held against must not pass. */
export function unmetRequirements(requirements: Requirement[], shown: string[], origin: string): Observation[] {
  return requirements
    .filter((requirement) => !shown.some((url) => appliesTo(requirement, url)))
    .map(({ path, selector }) => ({
      rule: 'missing-element',
      url: origin + path,
      message: `no page was shown there, so neither was ${selector}`,
      knownAs: `${origin}${path} ${selector}`,
    }));
}

function excerptOf(line: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(line);
  if (!match) return undefined;
  const end = match.index + Math.min(match[0].length, 4 * CONTEXT_CHARS) + CONTEXT_CHARS;
  return line
    .slice(Math.max(0, match.index - CONTEXT_CHARS), end)
    .trim()
    .toWellFormed();
}

/** All that a visitor sees, menus and banners too. */
function shownIn(root: SnapshotElement): { lines: string[]; elements: Set<SnapshotElement> } {
  const elements = new Set<SnapshotElement>();
  const textOf = (element: SnapshotElement): string => {
    // What is never displayed can be required all the same, as a `meta` tag can.
    if (element.tag === 'head') for (const each of select(element, '*')) elements.add(each);
    if (element.marks & Mark.hidden) return '';
    if (!isUnseen(element)) elements.add(element);
    const parts = element.children.map((child) => {
      if (typeof child !== 'string') return textOf(child);
      return isUnseen(element) ? '' : child.replaceAll('\n', ' ');
    });
    const edge = element.marks & Mark.block || element.tag === 'br' ? '\n' : element.marks & Mark.box ? ' ' : '';
    return edge + parts.join('') + edge;
  };
  return { lines: textOf(root).split('\n').map(tidy).filter(Boolean), elements };
}
