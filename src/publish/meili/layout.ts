import type { Settings } from 'meilisearch';
import type { ComposedDocument } from '../../model/document.ts';
import type { Publishing } from '../../model/job.ts';
import { facetFields } from '../../store/flat-document.ts';
import { customFields, sectionRecordsOf } from './docsearch/records.ts';
import { missingDocsearchSettings } from './docsearch/settings.ts';
import { recordsOf } from './records.ts';
import { missingSettings, type Needs } from './settings.ts';

export type PrimaryKey = 'id' | 'objectID';

/** How pages become the records and settings of one index. */
export interface Layout {
  format: NonNullable<Publishing['format']>;
  primaryKey: PrimaryKey;
  recordsOf(document: ComposedDocument): { id: string; url: string }[];
  /** The fields of the page that a search may filter on. */
  facetsOf(document: ComposedDocument): string[];
  missingSettings(current: Settings, needs: Needs, isEmpty: boolean): Settings;
}

/** An index cannot change its primary key while it holds records, so either format must work with either key. */
export function layoutOf(
  { format, customSettings }: Pick<Publishing, 'format' | 'customSettings'>,
  existingKey?: PrimaryKey,
): Layout {
  if (format === 'docsearch') {
    return {
      format,
      primaryKey: existingKey ?? 'objectID',
      recordsOf: sectionRecordsOf,
      facetsOf: (document) => Object.keys(customFields(document)).filter((name) => name !== 'page_rank'),
      missingSettings: (current, needs, isEmpty) => missingDocsearchSettings(current, needs, isEmpty, customSettings),
    };
  }
  const primaryKey = existingKey ?? 'id';
  return {
    format: 'pages',
    primaryKey,
    recordsOf: (document) => recordsOf(document).map((record) => ({ ...record, [primaryKey]: record.id })),
    facetsOf: (document) => Object.keys(facetFields(document)),
    missingSettings,
  };
}
