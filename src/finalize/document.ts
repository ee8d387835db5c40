import type { ComposedDocument, PageDocument, Section } from '../model/document.ts';
import type { PageText } from '../model/page-content.ts';
import { sha256 } from '../runtime/sha256.ts';
import { blocksOf, linesOf, type Share, type Shares } from './shares.ts';
import { timeless } from './timeless.ts';
import { mainHeadingOf } from './titles.ts';

export type Identity = Pick<PageDocument, 'id' | 'site' | 'url' | 'textHash'>;

export function composeText(shares: Share<PageText>[]): Pick<PageDocument, 'content' | 'sections' | 'secondary'> {
  const [blocks, secondary] = [blocksOf(shares, 'main'), linesOf(blocksOf(shares, 'secondary'))];
  const sections: Section[] = [];
  let offset = 0;
  for (const { text, level, anchor = '' } of blocks) {
    if (level !== undefined) sections.push({ heading: text, level, anchor, offset });
    offset += text.length + 1;
  }
  return { content: linesOf(blocks), sections, ...(secondary !== '' && { secondary }) };
}

/** `isUntitled`: the page's title does not name it, so its main heading does. `hash` is given if it is known already. */
export function composeDocument(
  identity: Identity,
  shares: Shares,
  isUntitled: boolean,
  hash: string = hashOf(identity, shares, isUntitled),
): ComposedDocument {
  return { ...fieldsOf(identity, shares, isUntitled), hash };
}

function hashOf(identity: Identity, [own, ...unfolded]: Shares, isUntitled: boolean): string {
  const withoutTimes = ({ reading, roles }: Share): Share<PageText> => ({ reading: timeless(reading), roles });
  return sha256(JSON.stringify(fieldsOf(identity, [withoutTimes(own), ...unfolded.map(withoutTimes)], isUntitled)));
}

/** Stored hashes rest on the order of these, and on a field without a value being left out. */
function fieldsOf(
  { id, site, url, textHash }: Identity,
  shares: Shares<PageText>,
  isUntitled: boolean,
): Omit<ComposedDocument, 'hash'> {
  const { title, description, lang, facets, scraped } = shares[0].reading;
  const text = composeText(shares);
  const headings = text.sections.map(({ heading }) => heading);
  return {
    id,
    site,
    url,
    title: (isUntitled && mainHeadingOf(blocksOf([shares[0]], 'main'))) || title || (headings[0] ?? ''),
    description,
    lang,
    headings,
    ...text,
    facets,
    textHash,
    ...(scraped && { scraped }),
  };
}
