import { parseHttpUrl, urlKey } from '../gates/normalize.ts';
import { describeFailure, failedRequests, missingCode } from '../gates/page/failed-request.ts';
import type { TextFacts } from '../model/page-record.ts';
import type { Reading } from '../model/reading.ts';
import { withoutQuery } from '../model/url-parts.ts';
import { type LoadedPage } from '../model/visit.ts';
import { sha256 } from '../runtime/sha256.ts';

const MISSING =
  /\b404\b|not found|no such|(does not|doesn't|no longer) exists?|(could ?n[o']t|can ?n?[o']t) (be )?f(i|ou)nd|\bunknown\b|\b(wh)?oops\b|nothing (here|at|lives|to see)|(is|went|gone) missing|nicht gefunden|introuvable|no encontrad|見つかりません|不存在|未找到/i;
/** An error page says little. */
const LONGEST_ERROR_CHARS = 2000;

/** An error boundary catches the exception, and leaves only its words to go by. */
const APOLOGY =
  /went wrong|error (has )?occurred|unexpected error|internal (server )?error|(could ?n[o'’]t|failed to) load|schiefgelaufen|erreur est survenue|salió mal/i;
const LONGEST_APOLOGY_CHARS = 500;

export function wholeText({ title, blocks }: Reading): string {
  return [title, ...blocks.map((block) => block.text)].join('\n');
}

export function textFacts(
  reading: Reading,
  { resources, errors }: Pick<LoadedPage, 'resources' | 'errors'>,
): TextFacts {
  const text = wholeText(reading);
  const canonical = parseHttpUrl(reading.canonical ?? '');
  const facts: TextFacts = {
    hash: sha256(text),
    length: text.length,
    edition: JSON.stringify([
      reading.lang.toLowerCase(),
      ...Object.entries(reading.facets).flat(),
      ...scrapedEdition(reading),
    ]),
  };
  if (canonical) facts.canonical = urlKey(canonical);
  if (reading.scraped?.refusal) facts.unscraped = reading.scraped.refusal;
  if (reading.asksForPassword) facts.asksForPassword = true;

  const failed = failedRequests(resources);
  const answered = failed.find(({ status, error }) => status ?? error);
  if (failed.length > 0) facts.partial = answered ? 'failed' : 'unanswered';
  const lacking = answered ?? missingCode(resources);
  if (lacking) facts.failedRequest = describeFailure({ ...lacking, url: withoutQuery(lacking.url) });
  const lacksData = resources.some(
    ({ own, type, status }) => own && type === 'data' && (status === 404 || status === 410),
  );
  if (text.length < LONGEST_ERROR_CHARS && (lacksData || MISSING.test(text))) facts.seemsMissing = true;
  // A tracker that was withheld leaves its name undefined.
  const hasCrashed = errors.some((error) => !error.startsWith('ReferenceError')) && text.length < LONGEST_ERROR_CHARS;
  const apologizes = text.length < LONGEST_APOLOGY_CHARS && APOLOGY.test(text);
  if (lacking || hasCrashed || apologizes || resources.some(({ refused }) => refused)) facts.seemsBroken = true;
  return facts;
}

/**
 * Pages that read alike are still two if selectors find other text in them, or if a filter on their fields tells them
 * apart. Headings do not count: a menu often marks its active entry under only one of a page's addresses.
 */
function scrapedEdition({ scraped }: Reading): string[] {
  if (!scraped) return [];
  const { passages, fields, variables } = scraped;
  return [sha256(JSON.stringify([passages.map(({ content }) => content), { ...fields, page_rank: 0 }, variables]))];
}
