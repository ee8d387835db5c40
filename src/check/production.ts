import { diffArrays } from 'diff';
import type { PageDocument } from '../model/document.ts';
import type { BaselineEntry, Changes } from '../model/finding.ts';
import { relativeTimeMask } from '../model/relative-times.ts';
import type { Observation } from './rule.ts';

/** A page with less text than this has too little to lose. */
const MIN_CHARS_TO_LOSE = 100;
const MAX_ANCHORS_NAMED = 5;
const DIFF = { pages: 200, lines: 40, characters: 400, edits: 2000 };

/** What is compared of a page. */
export interface PageVersion {
  url: string;
  text: string;
  lang: string;
  /** Those of its sections. */
  anchors: string[];
  isNoindex: boolean;
}

/** The site that a preview is held against. Pages go by their address less its origin. */
export interface Production {
  /** Its origin, or the data directory with its crawl. */
  name: string;
  pages: Map<string, PageVersion>;
  /** The URLs that redirect to one of those. */
  redirects: string[];
  findings: BaselineEntry[];
  incompleteBecause: string[];
}

export interface Preview {
  pages: ReadonlyMap<string, PageVersion>;
  hasAnchor: (page: PageVersion, name: string) => boolean;
  /** Whether it was asked for and is no page of its own any more. */
  isRemoved: (path: string) => boolean;
}

export function versionOf({ url, lang, content, secondary, sections }: PageDocument, isNoindex = false): PageVersion {
  const text = secondary === undefined ? content : `${content}\n${secondary}`;
  return { url, text, lang, anchors: sections.flatMap(({ anchor }) => anchor || []), isNoindex };
}

export function pathOf(url: string): string {
  return url.replace(/^\w+:\/\/[^/]+/, '');
}

/** What each page has lost. Previews often say `noindex` on every page, which production will not. */
export function findLosses({ pages: before }: Production, { pages, hasAnchor }: Preview): Observation[] {
  const isAllNoindex = [...pages.values()].every(({ isNoindex }) => isNoindex);
  return [...pages].flatMap(([path, page]): Observation[] => {
    const old = before.get(path);
    if (!old) return [];
    const { url, text } = page;
    if (old.text.length >= MIN_CHARS_TO_LOSE && 2 * text.length < old.text.length)
      return [
        {
          rule: 'lost-content',
          url,
          message: `has ${text.length} characters of text, and ${old.text.length} in production`,
        },
      ];

    const lost = old.anchors.filter((name) => !page.anchors.includes(name) && !hasAnchor(page, name));
    const named = lost
      .slice(0, MAX_ANCHORS_NAMED)
      .map((name) => `#${name}`)
      .join(', ');
    const more = lost.length > MAX_ANCHORS_NAMED ? ` and ${lost.length - MAX_ANCHORS_NAMED} more` : '';
    const observations: Observation[] = [];
    if (lost.length > 0) observations.push({ rule: 'lost-anchor', url, message: `no longer has ${named}${more}` });
    if (page.isNoindex && !old.isNoindex && !isAllNoindex)
      observations.push({ rule: 'new-noindex', url, message: 'says noindex, and does not in production' });
    return observations;
  });
}

export function findChanges({ name, pages: before }: Production, { pages, isRemoved }: Preview): Changes {
  const changed = [...pages].flatMap(([path, page]) => {
    const old = before.get(path);
    const diff = old && old.text !== page.text ? diffOf(old, page) : [];
    return diff.length > 0 ? { url: page.url, diff } : [];
  });
  return {
    against: name,
    added: [...pages].flatMap(([path, { url }]) => (before.has(path) ? [] : url)),
    removed: [...before].flatMap(([path, { url }]) => (isRemoved(path) ? url : [])),
    changed: changed.map(({ url, diff }, index) => ({ url, diff: index < DIFF.pages ? diff : [] })),
  };
}

/** The lines that went and came, each after `-` or `+`. "2 minutes ago" changes by itself, and so does not count. */
function diffOf(before: PageVersion, after: PageVersion): string[] {
  const [old, now] = [before.text.split('\n'), after.text.split('\n')];
  const mask = relativeTimeMask(after.lang);
  const masked = new Map([...old, ...now].map((line) => [line, mask(line)]));
  const comparator = (a: string, b: string): boolean => masked.get(a) === masked.get(b);
  const rewritten = [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: now },
  ];
  const parts = diffArrays(old, now, { comparator, maxEditLength: DIFF.edits }) ?? rewritten;
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
  const shown = lines
    .slice(0, DIFF.lines)
    .map((line) => (line.length > DIFF.characters ? `${line.slice(0, DIFF.characters).toWellFormed()}…` : line));
  return lines.length > DIFF.lines ? [...shown, `… and ${lines.length - DIFF.lines} more lines`] : shown;
}
