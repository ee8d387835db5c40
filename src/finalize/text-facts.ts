import type { Fault } from '../model/fault.ts';
import type { PageContent, PageText } from '../model/page-content.ts';
import type { TextFacts } from '../model/page-record.ts';
import { sha256 } from '../runtime/sha256.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import { timeless } from './timeless.ts';

const MISSING =
  /\b404\b|not found|no such|(does not|doesn't|no longer) exists?|(could ?n[o']t|can ?n?[o']t) (be )?f(i|ou)nd|\bunknown\b|\b(wh)?oops\b|nothing (here|at|lives|to see)|(is|went|gone) missing|nicht gefunden|introuvable|no encontrad|見つかりません|不存在|未找到/i;
/** An error page says little. */
const MAX_ERROR_CHARS = 2000;

export function wholeText({ title, blocks }: PageText): string {
  return [title, ...blocks.map((block) => block.text)].join('\n');
}

export function titleHashOf(title: string): string {
  return sha256(title).slice(0, 16);
}

/** Whether the site has answered one of the page's requests for data with a 404 or 410. */
export function lacksOwnData(faults: Fault[]): boolean {
  return faults.some(({ kind, ownPath }) => kind === 'no-data' && ownPath !== undefined);
}

/** Only a language that the page states makes an edition: one that is inferred may be missing from a site's short pages. */
export function textFacts(reading: PageContent, faults: Fault[], statedLang: string = reading.lang): TextFacts {
  const [text, hashed] = [wholeText(reading), timeless(reading)];
  const canonical = parseHttpUrl(reading.canonical ?? '');
  const facts: TextFacts = {
    hash: sha256(wholeText(hashed)),
    length: text.length,
    edition: JSON.stringify([
      statedLang.toLowerCase(),
      ...Object.entries(reading.facets).flat(),
      ...scrapedEdition(hashed),
    ]),
  };
  if (reading.title !== '') facts.titleHash = titleHashOf(reading.title);
  if (canonical) facts.canonical = urlKey(canonical);
  if (reading.scraped?.refusal) facts.unscraped = reading.scraped.refusal;
  if (reading.asksForPassword) facts.asksForPassword = true;

  if (faults.length > 0) facts.faults = faults;
  if (text.length < MAX_ERROR_CHARS && (lacksOwnData(faults) || MISSING.test(text))) facts.seemsMissing = true;
  return facts;
}

/**
 * Pages that read alike are still two if selectors find other text in them, or if a filter on their fields tells them
 * apart. Headings do not count: a menu often marks its active entry under only one of a page's addresses.
 */
function scrapedEdition({ scraped }: PageText): string[] {
  if (!scraped) return [];
  const { passages, fields, variables } = scraped;
  return [sha256(JSON.stringify([passages.map(({ content }) => content), { ...fields, page_rank: 0 }, variables]))];
}
