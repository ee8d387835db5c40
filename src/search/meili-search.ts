import type { Section } from '../model/document.ts';
import type { MeiliDestination } from '../model/job.ts';
import type { SearchHit, SearchQuery, SearchResult } from '../model/search.ts';
import { MeiliClient, quoteForFilter } from '../store/meili-client.ts';
import { cleanText } from '../store/text.ts';
import { type FoundPage, hitOf } from './hit.ts';
import { type Span, wordsOf } from './words.ts';

/** A shared index may hold documents of any shape. */
type Found = Partial<Record<keyof FoundPage, unknown>> & { _formatted?: { content?: unknown } };

/** Stands on both sides of a match. Unicode sets it aside for such use, so no text holds it. */
const MARK = '\ufdd0';
/** Leaves room for hits that are dropped: those of other shapes, and further records of one page. */
const SPARE_HITS = 10;

export async function searchMeili(
  destination: MeiliDestination,
  { text, site, limit }: SearchQuery,
): Promise<SearchResult> {
  const meili = new MeiliClient(destination);
  if (destination.optional) await meili.greet();
  const { hits: found } = await meili.ask('search', (index) =>
    index.search<Found>(plainQuery(text), {
      filter: site === undefined ? undefined : `site = ${quoteForFilter(cleanText(site))}`,
      // Meilisearch answers a query without words with every document.
      limit: wordsOf(text).length > 0 ? limit + SPARE_HITS : 0,
      attributesToRetrieve: ['url', 'title', 'site', 'description', 'sections'],
      attributesToHighlight: ['content'],
      highlightPreTag: MARK,
      highlightPostTag: MARK,
    }),
  );

  const hits = new Map<string, SearchHit>();
  for (const hit of found.map(toHit)) {
    if (hit.url && !hits.has(hit.url) && (site === undefined || hit.site === site)) hits.set(hit.url, hit);
  }
  return { source: meili.name, hits: [...hits.values()].slice(0, limit) };
}

/** Newer servers take `-word` to mean "without this word", which would hide the page about a command's flag. */
function plainQuery(text: string): string {
  return cleanText(text).replace(/(?<=^|\s)-+/g, '');
}

function toHit(found: Found): SearchHit {
  const { content, matches } = unmark(asText(found._formatted?.content));
  const page: FoundPage = {
    url: asText(found.url),
    title: asText(found.title),
    site: asText(found.site),
    description: asText(found.description),
    sections: Array.isArray(found.sections) ? found.sections.filter(isSection) : [],
    content,
  };
  return hitOf(page, matches);
}

function unmark(marked: string): { content: string; matches: Span[] } {
  const matches: Span[] = [];
  let content = '';
  for (const [position, piece] of marked.split(MARK).entries()) {
    if (position % 2 === 1) matches.push([content.length, content.length + piece.length]);
    content += piece;
  }
  return { content, matches };
}

function isSection(value: unknown): value is Section {
  return typeof value === 'object' && value !== null && 'heading' in value && 'anchor' in value && 'offset' in value;
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
