import { sha256 } from '../../../runtime/sha256.ts';
import { levelFields, type SectionRecord } from './records.ts';

/** The `indexedBy` of a record that a config wrote out, and that so belongs to no page. */
export const FROM_CONFIG = 'render-crawl config';

type Fields = Record<string, unknown>;

/** One of a config's `extra_records`, with its nested fields laid flat as docs-scraper lays them. */
export function extraRecordOf(given: Fields, site: string): SectionRecord {
  const { hierarchy, hierarchy_radio: radio, weight, objectID, ...rest } = given;
  const hash = sha256(JSON.stringify(given));
  const id = typeof objectID === 'string' || typeof objectID === 'number' ? String(objectID) : hash;
  return {
    ...levelFields('hierarchy', (at) => fieldsOf(hierarchy)[`lvl${at}`]),
    ...levelFields('hierarchy_radio', (at) => fieldsOf(radio)[`lvl${at}`]),
    ...fieldsOf(weight),
    ...rest,
    id,
    objectID: id,
    indexedBy: FROM_CONFIG,
    site,
    hash,
  };
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' ? { ...value } : {};
}
