import type { DocumentSummary } from '../../model/document.ts';
import type { Run } from '../run.ts';
import { crawledUrl } from './evidence.ts';

const PAGES_ASKED = 2;

/**
 * A maintenance notice has no links, so a crawl meets it once and takes the site's other pages for unlinked. Where no
 * page reads as it used to, this asks for a few of those. It names the origins on which they fail or show the same.
 */
export async function spotCheck(
  run: Run,
  { held, unseen }: { held: DocumentSummary[]; unseen: DocumentSummary[] },
  signal: AbortSignal,
): Promise<string[]> {
  if (unseen.length === 0) return [];
  const { reader, territory, frontier } = run;
  const formerTexts = new Set(held.map(({ textHash }) => textHash));
  const unseenUrls = [...new Set(unseen.map(({ url }) => crawledUrl(run, url)))];

  const down: string[] = [];
  for (const host of territory.hosts.values()) {
    const isHere = (url: string): boolean => territory.hostOf(url) === host;
    const texts = [...frontier.pages.values()].flatMap(({ key, text }) => (text && isHere(key) ? text.hash : []));
    if (texts.length === 0 || texts.some((text) => formerTexts.has(text))) continue;

    for (const url of unseenUrls.filter(isHere).slice(0, PAGES_ASKED)) {
      await host.pace.takeTurn(signal);
      const [asked, { outcome, text } = asked] = (await reader.read(url, host, signal)).judgements;
      if (outcome.kind !== 'failed' && !(text && texts.includes(text.hash))) continue;
      down.push(host.origin);
      break;
    }
  }
  return down;
}
