import type { PageDocument } from '../../model/document.ts';
import type { PageContent } from '../../model/page-content.ts';
import type { PageTraits } from '../../model/page-digests.ts';
import { linksOf } from './link-texts.ts';
import { packSentences } from './sentences.ts';

/** An indexed page as the hints compare it with the others. */
export interface HintedPage extends PageTraits {
  key: string;
  site: string;
  textLength: number;
  /** The key of the canonical URL that it declares. */
  canonical?: string;
}

export function traitsOf(key: string, { lang, facets, content }: PageDocument, reading: PageContent): PageTraits {
  return {
    lang,
    version: facets.version,
    firstAlternate: reading.firstAlternate,
    sentences: packSentences(content),
    ...linksOf(reading.article.html, key, content.length),
  };
}
