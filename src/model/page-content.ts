import type { Article } from './article.ts';
import type { Scraped } from './docsearch.ts';

/** What the extractor makes of one snapshot. */
export interface Extraction {
  reading: PageContent;
  links: Link[];
  /** The job follows no links, so none are given. */
  isLeaf?: boolean;
  /** For a page that states no `lang`: what other tags of its head say, or else what its address and text suggest. */
  impliedLang?: { tag: string; isGuess: boolean };
}

/** All that is read of a page but its links. */
export interface PageContent {
  title: string;
  description: string;
  /** As the page states it. Where it states none, classification fills in what can be inferred. */
  lang: string;
  canonical?: string;
  /** Of the translations that `hreflang` names, the key that sorts first. All pages of a set have the same one. */
  firstAlternate?: string;
  facets: Record<string, string>;
  /** The values of robots tags that address us or everyone, in lower case. */
  robots: string[];
  /** The `content` of a refresh tag. */
  refresh?: string;
  /** The text, in reading order. */
  blocks: Block[];
  /** The same with its structure, links and pictures. Its `html` is still a draft, in which the blocks are marked. */
  article: Article;
  /** Only under a docs-scraper config. */
  scraped?: Scraped;
  /** A password field stands among the content. */
  asksForPassword: boolean;
  /** It shows a picture, a frame or navigation, which a page without text may be all about. */
  showsOtherThanText: boolean;
  /** A development server's error overlay covers it. */
  hasErrorOverlay: boolean;
}

/** What a document is made of. */
export type PageText = Pick<PageContent, 'title' | 'description' | 'lang' | 'facets' | 'blocks' | 'scraped'>;

export interface Block {
  text: string;
  /** For a heading: 1 to 6, and what follows `#` in a link to it. */
  level?: number;
  anchor?: string;
  /** Outside the main content, as all of a page is that marks none. `links`: it holds nothing else. */
  outside?: 'text' | 'links';
  /** It is likely no part of the page's own text, as comments and teasers are not. */
  isSecondary?: true;
  /** Names where it stands in the page's structure. The blocks of a site that stand in the same place share it. */
  place?: string;
  /** It is a short line with a date, or a row of links, and so may be the same thing as another with other words. */
  form?: 'date' | 'links';
}

/** Where a block goes: into the document's `content`, into its `secondary`, or nowhere. */
export type BlockRole = 'main' | 'secondary' | 'boilerplate';

export interface Link {
  /** As it is to be requested. */
  url: string;
  nofollow: boolean;
  /** Its markup says that following it does something, as `data-method` does. */
  isAction: boolean;
}

/** A page with less text than this only says that it has moved, so its redirect is followed however late it comes. */
export const STUB_CHARS = 150;
