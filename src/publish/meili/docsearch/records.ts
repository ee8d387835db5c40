import { asHtml, isFreeFieldName, LEVELS, type Passage } from '../../../model/docsearch.ts';
import { type ComposedDocument, fragmentOf, sectionUrl, textLengthOf } from '../../../model/document.ts';
import { facetFields, INDEXED_BY } from '../../../store/flat-document.ts';
import { partSpans, recordId } from '../records.ts';
import { passagesOf } from './passages.ts';

export type SectionRecord = { id: string; objectID: string } & Record<string, unknown>;

/** A record's `level` ranks it: a heading has up to 100, and text 0. */
const SECONDARY_LEVEL = -10;

/** A page as docs-scraper's records. They are named as its page records are, so one format overwrites the other. */
export function sectionRecordsOf(document: ComposedDocument): (SectionRecord & { url: string })[] {
  const { id, site, url, hash, textHash, scraped } = document;
  const passages = scraped ? scraped.passages.flatMap(withinFieldLimit) : passagesOf(document);
  const variables = Object.values(scraped?.variables ?? {});
  const withoutVariables = variables.reduce((rest, value) => rest.replace(value, ''), url.replace(/^.*?\/\/[^/]*/, ''));
  const fields = { lang: document.lang, tags: [], page_rank: 0, ...customFields(document) };
  const marks = { indexedBy: INDEXED_BY, site, hash, textHash, textLength: textLengthOf(document) };

  return passages.map(({ trail, level, content = null, anchor, isSecondary }, part) => ({
    ...fields,
    ...levelFields('hierarchy', (at) => trail[at] ?? (at === 0 ? asHtml(document.title || url) : null)),
    ...levelFields('hierarchy_radio', (at) => (at === level ? trail[at] : null)),
    content,
    type: level === undefined ? 'content' : `lvl${level}`,
    anchor: anchor === '' ? null : fragmentOf(anchor),
    url: sectionUrl(url, anchor),
    url_without_anchor: url,
    url_without_variables: sectionUrl(new URL(url).origin + withoutVariables, anchor),
    no_variables: variables.length === 0 ? 'True' : 'False',
    level: isSecondary ? SECONDARY_LEVEL : level === undefined ? 0 : 100 - 10 * level,
    position: part,
    ...marks,
    id: recordId(id, part),
    objectID: recordId(id, part),
    part,
    parts: passages.length,
  }));
}

/** What the page's meta tags and the config add to each of its records. */
export function customFields(document: ComposedDocument): Record<string, unknown> {
  const fields = Object.entries({
    ...facetFields(document),
    ...document.scraped?.fields,
    ...document.scraped?.variables,
  });
  return Object.fromEntries(fields.filter(([name]) => isFreeFieldName(name)));
}

export function levelFields(prefix: string, valueAt: (level: number) => unknown): Record<string, unknown> {
  return Object.fromEntries(Array.from({ length: LEVELS }, (_, at) => [`${prefix}_lvl${at}`, valueAt(at) ?? null]));
}

function withinFieldLimit(passage: Passage): Passage[] {
  const { content } = passage;
  if (content === undefined) return [passage];
  return partSpans(content).map((span) => ({ ...passage, content: content.slice(...span) }));
}
