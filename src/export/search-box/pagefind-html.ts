import { foldText, segmentText } from '../../model/text.ts';
import type { FoundPage } from '../../query/rank.ts';
import { nameWordOf } from '../../query/static-index.ts';

/** On Pagefind's scale, where text has 1 and the highest weight is 10. */
const WEIGHTS = { title: 10, heading: 6, linkTexts: 5, secondary: 0.3 };

/** A page as Pagefind is to index it. It gets bare words, split as a query is, so that `os.path` is two in both. */
export function pagefindHtml({ title, description, content, sections, secondary = '', hints }: FoundPage): string {
  const weighted = (weight: number, text: string): string => `<p data-pagefind-weight="${weight}">${wordsOf(text)}</p>`;
  return [
    '<html><body>',
    `<h1 data-pagefind-weight="${WEIGHTS.title}">${wordsOf(title)}</h1>`,
    weighted(WEIGHTS.heading, sections.map(({ heading }) => heading).join('\n')),
    weighted(WEIGHTS.heading, sections.map(({ heading }) => nameWordOf(heading)).join(' ')),
    weighted(WEIGHTS.linkTexts, hints.linkTexts?.join('\n') ?? ''),
    weighted(1, `${description}\n${content}`),
    weighted(WEIGHTS.secondary, secondary),
    '</body></html>',
  ].join('');
}

/** Only letters and digits are left, so there is nothing to escape. */
function wordsOf(text: string): string {
  return foldText(segmentText(text)).replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ');
}
