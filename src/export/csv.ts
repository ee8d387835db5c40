import type { PageSet } from '../model/article.ts';
import { formatCsv } from '../report/csv.ts';

/** A header, then one line a page. */
export function* csvLines(pages: PageSet): Generator<string> {
  yield `${formatCsv([['url', 'title', 'description', 'lang', 'site', 'headings', 'content']])}\n`;
  for (const address of pages.urls) {
    const { url, title, description, lang, site, headings, content } = pages.page(address);
    yield `${formatCsv([[url, title, description, lang, site, headings.join(' | '), content]])}\n`;
  }
}
