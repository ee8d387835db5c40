import type { Section } from '../../model/document.ts';
import type { SearchHints } from '../../model/search-hints.ts';
import type { Candidate } from '../fold.ts';
import type { FoundPage } from '../rank.ts';
import { asText, type MeiliRecord } from './asker.ts';

export interface MeiliCandidate extends Candidate {
  url: string;
  /** Empty in a record of format 1, and in another program's. */
  distinctKey: string;
  /** Which of its records matched, of how many. */
  part: number;
  parts: number;
}

/** `hierarchy_lvl0` shows that the index holds section records. */
export const CANDIDATE_FIELDS = [
  'url',
  'site',
  'lang',
  'distinctKey',
  'part',
  'parts',
  'hints.edition',
  'hints.repeatsOthers',
  'hints.boost',
  'hierarchy_lvl0',
];
export const PAGE_FIELDS = [
  'url',
  'title',
  'site',
  'description',
  'content',
  'sections',
  'secondary',
  'hints',
  'distinctKey',
  'part',
];

/** One for each URL. A filter ignores case, so the site is checked again. */
export function candidatesIn(records: MeiliRecord[], site: string | undefined): MeiliCandidate[] {
  const byUrl = new Map<string, MeiliCandidate>();
  for (const record of records) {
    const url = asText(record.url);
    if (url === '' || byUrl.has(url) || (site && record.site !== site)) continue;
    const [lang, distinctKey] = [asText(record.lang), asText(record.distinctKey)];
    byUrl.set(url, {
      url,
      lang,
      distinctKey,
      part: Number(record.part) || 0,
      parts: Number(record.parts) || 1,
      hints: hintsOf(record),
    });
  }
  return [...byUrl.values()];
}

/** By URL. Where several records are parts of one page, their texts are joined. */
export function pagesIn(records: MeiliRecord[]): Map<string, FoundPage> {
  const parts = new Map(records.map((record) => [`${asText(record.url)} ${Number(record.part)}`, record]));
  const pages = new Map<string, FoundPage>();
  for (const record of [...parts.values()].sort((a, b) => (Number(a.part) || 0) - (Number(b.part) || 0))) {
    const part = pageOf(record);
    const before = pages.get(part.url);
    const follows = parts.has(`${part.url} ${Number(record.part) - 1}`);
    pages.set(part.url, before ? joined(before, part, follows) : part);
  }
  return pages;
}

function pageOf(record: MeiliRecord): FoundPage {
  return {
    url: asText(record.url),
    title: asText(record.title),
    site: asText(record.site),
    description: asText(record.description),
    content: asText(record.content),
    sections: Array.isArray(record.sections) ? record.sections.filter(isSection) : [],
    secondary: asText(record.secondary),
    hints: hintsOf(record),
  };
}

/** A part that starts within a section names that section again, which is of use only after a gap. */
function joined(before: FoundPage, part: FoundPage, follows: boolean): FoundPage {
  const opened = part.sections.filter(({ heading, offset }) => !follows || part.content.startsWith(heading, offset));
  return {
    ...before,
    content: before.content + part.content,
    sections: [
      ...before.sections,
      ...opened.map((section) => ({ ...section, offset: section.offset + before.content.length })),
    ],
    secondary: `${before.secondary}${part.secondary}`,
  };
}

/** Only a record of ours has a `distinctKey`. */
function hintsOf({ hints, distinctKey }: MeiliRecord): SearchHints {
  return typeof distinctKey === 'string' && typeof hints === 'object' ? { ...hints } : {};
}

function isSection(value: unknown): value is Section {
  if (typeof value !== 'object' || value === null) return false;
  const { heading, anchor, offset }: Partial<Record<keyof Section, unknown>> = value;
  return typeof heading === 'string' && typeof anchor === 'string' && typeof offset === 'number';
}
