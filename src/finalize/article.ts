import { finishDraft, keepBlocks } from '../extract/article/markup.ts';
import type { Article } from '../model/article.ts';
import { blocksOf, type Share, type Shares } from './shares.ts';

/** The article that holds what the document's `content` holds. */
export function composeArticle([own, ...unfolded]: Shares): Article {
  const hasNoMarkedContent = blocksOf([own], 'main', 'secondary').every((block) => block.outside);
  const drafts = [draftOf(own, hasNoMarkedContent), ...unfolded.map((share) => draftOf(share, true))];
  return { ...own.reading.article, html: finishDraft(drafts.join('')) };
}

function draftOf({ reading, roles }: Share, loose: boolean): string {
  // Avatars, thumbnails and code amid secondary text go with it, even inside the marked content.
  const withoutSecondary = keepBlocks(
    reading.article.html,
    roles.map((role) => role !== 'secondary'),
    true,
  );
  return keepBlocks(
    withoutSecondary,
    roles.filter((role) => role !== 'secondary').map((role) => role === 'main'),
    loose,
  );
}
