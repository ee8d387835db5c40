import type { PageDocument } from './document.ts';

/**
 * An extracted article is a draft: HTML in which this character follows each block of text. What takes a block
 * away later can so take it out of the article too, without parsing it.
 */
export const BLOCK_END = '\b';

/** What exports need of a page, beyond the text that is searched. */
export interface Article {
  /**
   * The content, without boilerplate, from a fixed list of elements and attributes: no script, style or handler.
   * Links and images are absolute, headings carry their anchors as `id`, and code its `language-*` class.
   * Other places that a link may lead to are empty `a` elements with an `id`. All text stands in a `p`, a heading,
   * a `dt`, a `summary` or a `pre`, also in a list or a table.
   */
  html: string;
  /** For each of the job's `select` selectors that matched: the text of each match. */
  selected?: Record<string, string[]>;
}

export interface ExportedPage extends PageDocument {
  article: Article;
}

/** The pages that a writer gets: all that is stored of some sites, or those that a pipeline kept. */
export interface PageSet {
  /** In the order of the alphabet. */
  readonly urls: readonly string[];
  /** For the key of each redirect and duplicate, the key that it stands for. */
  readonly aliases?: ReadonlyMap<string, string>;
  /** Read on each call, so that a writer holds one page at a time. */
  page(url: string): ExportedPage;
  /** All that the page links to, menus included, in document order. It gives a book the order of the site. */
  links?(url: string): readonly string[];
}
