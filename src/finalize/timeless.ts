import type { PageText } from '../model/page-content.ts';
import { relativeTimeMask } from '../model/relative-times.ts';

/** The reading as its hashes cover it: the same, whether it says "just now" or "2 minutes ago". */
export function timeless({ title, description, lang, facets, blocks, scraped }: PageText): PageText {
  const mask = relativeTimeMask(lang);
  const passages = scraped?.passages.map((passage) => ({
    ...passage,
    trail: passage.trail.map((heading) => heading && mask(heading)),
    content: passage.content && mask(passage.content),
  }));
  return {
    lang,
    facets,
    title: mask(title),
    description: mask(description),
    blocks: blocks.map((block) => ({ ...block, text: mask(block.text) })),
    ...(scraped && passages && { scraped: { ...scraped, passages } }),
  };
}
