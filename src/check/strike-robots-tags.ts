import { find } from '../extract/tree.ts';
import type { LoadedPage } from '../model/visit.ts';

/** Staging sites say `noindex, nofollow` on every page. That is meant for search engines, so it is struck out. */
export function strikeRobotsTags({ headers, snapshot }: LoadedPage): void {
  delete headers['x-robots-tag'];
  if (!snapshot) return;
  find(snapshot.root, ({ tag, attrs }) => {
    if (tag === 'meta' && /^\s*(robots|render-crawl)\s*$/i.test(attrs.name ?? attrs.property ?? '')) attrs.content = '';
    if (tag === 'a' || tag === 'area') delete attrs.rel;
    return false;
  });
}
