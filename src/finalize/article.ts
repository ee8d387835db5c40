import { finishDraft, keepBlocks } from '../extract/article/markup.ts';
import type { Article } from '../model/article.ts';
import type { Block, PageContent } from '../model/page-content.ts';

/** A page's content, and those of its blocks that go into the document. */
export interface Share {
  reading: PageContent;
  blocks: Block[];
}

/** The article that holds what the document holds: the page's own share, then those of the routes that unfold it. */
export function composeArticle(own: Share, unfolded: Share[]): Article {
  const drafts = [
    draftOf(
      own,
      own.blocks.every((block) => block.outside),
    ),
    ...unfolded.map((share) => draftOf(share, true)),
  ];
  return { ...own.reading.article, html: finishDraft(drafts.join('')) };
}

function draftOf({ reading, blocks }: Share, loose: boolean): string {
  const kept = new Set(blocks);
  return keepBlocks(
    reading.article.html,
    reading.blocks.map((block) => kept.has(block)),
    loose,
  );
}
