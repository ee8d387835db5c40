import type { Block, BlockRole, PageContent, PageText } from '../model/page-content.ts';

/** What one reading gives to a document. A document is a page's own share, then those of the routes that unfold it. */
export interface Share<Reading = PageContent> {
  reading: Reading;
  /** One for each of the reading's blocks. */
  roles: BlockRole[];
}

export type Shares<Reading = PageContent> = [own: Share<Reading>, ...unfolded: Share<Reading>[]];

/** The role of a block that is no boilerplate. */
export function roleOf({ isSecondary }: Block): BlockRole {
  return isSecondary ? 'secondary' : 'main';
}

/** Where all text is secondary, as in a list of teasers, that text is what the page is about. */
export function withMainText(shares: Shares): Shares {
  if (shares.some(({ roles }) => roles.includes('main'))) return shares;
  const promote = ({ reading, roles }: Share): Share => ({
    reading,
    roles: roles.map((role) => (role === 'secondary' ? 'main' : role)),
  });
  const [own, ...unfolded] = shares;
  return [promote(own), ...unfolded.map(promote)];
}

/** The blocks that have one of these roles, in reading order. */
export function blocksOf(shares: Share<PageText>[], ...wanted: BlockRole[]): Block[] {
  return shares.flatMap(({ reading, roles }) =>
    reading.blocks.filter((_, index) => wanted.includes(roles[index] ?? 'boilerplate')),
  );
}

export function linesOf(blocks: Block[]): string {
  return blocks.map(({ text }) => text).join('\n');
}
