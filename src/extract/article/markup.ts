import { BLOCK_END } from '../../model/article.ts';

/** What a task of a list starts with. */
export const TICK_BOX = { open: '☐', done: '☑' } as const;

const TOKEN = /<pre>.*?<\/pre>|<a id="[^"]*"><\/a>|<[^>]*>|[^<]+/gs;
const EMPTY = /<(?!t[dh][ >]|a id)(\w+)(?: [^>]*)?>(?: |<br>|<t[dh](?: [^>]*)?><\/t[dh]>)*<\/\1>/g;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function escapeHtml(text: string): string {
  return /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '') : text;
}

/**
 * The draft of only those blocks that are `kept`. With `loose`, pictures and code between two blocks that go, go too.
 * Beside a block that stays they always stay, since a sample must not lose a line that other pages have as well.
 */
export function keepBlocks(draft: string, kept: boolean[], loose: boolean): string {
  if (kept.every(Boolean)) return draft;
  const pieces = draft.split(BLOCK_END).map((piece, index) => {
    if (kept[index]) return piece + BLOCK_END;
    const keepsFigures = !loose || kept[index - 1] === true;
    return piece.replace(TOKEN, (token) => {
      if (/^<(?:pre>|img |hr>)/.test(token)) return keepsFigures ? token : '';
      return token.startsWith('<') && !token.startsWith('<a id') ? token : '';
    });
  });
  return pieces.join('');
}

/** The HTML of a draft, without the elements that have lost their content. */
export function finishDraft(draft: string): string {
  let html = draft.replaceAll(BLOCK_END, '');
  for (let before = Infinity; html.length < before; html = html.replace(EMPTY, '')) before = html.length;
  return html;
}

export function countPictures(draft: string): number {
  return draft.split('<img ').length - 1;
}
