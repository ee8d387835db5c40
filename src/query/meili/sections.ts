// Searches an index of docs-scraper's records, each of which is one heading or one piece of text.
import { LEVELS } from '../../model/docsearch.ts';
import type { Section } from '../../model/document.ts';
import { groupBy } from '../../model/group-by.ts';
import { MAX_COUNTED, type SearchQuery, type SearchResult } from '../../model/search.ts';
import { percentDecoded } from '../../model/url-parts.ts';
import { hitsOf } from '../hit.ts';
import type { Query } from '../query.ts';
import { type FoundPage, scorePage } from '../rank.ts';
import { type Asker, asText, type MeiliRecord } from './asker.ts';
import { areExplained, marking, withSpellings } from './spellings.ts';

const HIERARCHY = Array.from({ length: LEVELS }, (_, level) => `hierarchy_lvl${level}`);
const RECORDS_PER_PAGE = 10;
const MIN_RECORDS = 200;
/** The entities that a scraper writes. It also keeps tags such as `code` where its config says so. */
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&' };

export function isSectionRecord(record: MeiliRecord | undefined): boolean {
  return record !== undefined && 'hierarchy_lvl0' in record;
}

/** The pages stay in the index's order, which is the one that the site's own search box shows. */
export async function searchSections(
  ask: Asker,
  q: string,
  typed: Query,
  request: SearchQuery,
): Promise<Pick<SearchResult, 'hits' | 'total'>> {
  const { limit, page = 1 } = request;
  const search = {
    q,
    hitsPerPage: Math.min(MAX_COUNTED, Math.max(MIN_RECORDS, page * limit * RECORDS_PER_PAGE)),
    attributesToRetrieve: ['url', 'anchor', 'site', 'content', ...HIERARCHY],
  };
  const [answer] = await ask([search]);
  const records = answer?.hits.filter((record) => URL.canParse(asText(record.url))) ?? [];
  const all = groupBy(records, pageUrlOf);
  const pages = all.slice((page - 1) * limit, page * limit).map((some) => pageOf(some, request.site));

  const [marked] = areExplained(pages, typed) ? [] : await ask([{ ...search, ...marking(['content', ...HIERARCHY]) }]);
  const query = marked ? withSpellings(typed, marked.hits) : typed;
  const shown = pages.map((found) => scorePage(found, query));
  return { hits: hitsOf({ shown, total: all.length }, query, () => []), total: all.length };
}

/** Under a hash route, a link to a section names its heading in a parameter. */
function pageUrlOf({ url }: MeiliRecord): string {
  return asText(url).replace(/#(?![/!]).*|(?<=#[/!].*)[?&](?:id|anchor|section|heading|scrollTo)=(?!\d*$)[^&]*$/, '');
}

/** The records of one page that match, put together as a page that has only these sections. */
function pageOf(records: MeiliRecord[], site: string | undefined): FoundPage {
  const [first = {}] = records;
  const url = pageUrlOf(first);
  const sections: Section[] = [];
  let content = '';
  for (const record of records) {
    const trail = HIERARCHY.map((name) => plainText(record[name]));
    const level = trail.findLastIndex(Boolean);
    const fragment = asText(record.url) === url ? '' : asText(record.url).replace(/^[^#]*#/, '');
    const anchor = /^[/!]/.test(fragment) ? fragment : percentDecoded(fragment || asText(record.anchor));
    sections.push({ heading: trail[level] ?? '', level: Math.max(1, level), anchor, offset: content.length });
    content += `${[trail[level] ?? '', plainText(record.content)].filter(Boolean).join('\n')}\n`;
  }
  const title = plainText(first.hierarchy_lvl1) || plainText(first.hierarchy_lvl0);
  return {
    url,
    title,
    site: asText(first.site) || (site ?? new URL(url).origin),
    description: '',
    content: content.trimEnd(),
    sections,
    hints: {},
  };
}

function plainText(html: unknown): string {
  return asText(html)
    .replace(/<[^>]*>/g, '')
    .replace(/&(lt|gt|quot|amp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}
