// What the stages that compare pages need of each one. These are stored beside its reading, so that a page which has
// not changed takes part in those stages without being decoded.

/** The lines of a page as the frontier compares them with those of earlier pages. */
export interface LineHashes {
  /** Of its title and first heading, if it has a heading. */
  name?: number;
  /** For each line, its hash and two flags. */
  lines: number[];
  /** By the index of a line: its other forms. Only those lines have them that were new when the page was read. */
  forms: Record<number, LineForms>;
  /** The words of the page's URL that earlier URLs then had too, joined by spaces. */
  echoes: string;
}

/** A line without its numbers and dates. If it has words of the URL: without them all, and without only the echoes. */
export type LineForms = [label: number, withoutUrlWords?: number, withoutEchoes?: number];

/** The blocks of a page that may be boilerplate, as they are counted across its site. */
export interface BlockHashes {
  lang: string;
  /** One for each such block, in reading order. */
  blocks: BlockHash[];
}

/** Of a block's place, of its text in that place, and of its form in that place. */
export type BlockHash = [place: number, text: number, form?: number];

/** What a plan and the search hints need of the document that a reading made. */
export interface DocumentDigest {
  /** A hash of all that the document and its article depend on, besides the reading. */
  basis: string;
  hash: string;
  title: string;
  /** Of `content` and `secondary` together. */
  textLength: number;
  /** Of `content` alone. Absent if there is no other text. */
  mainLength?: number;
  traits: PageTraits;
}

/** What the search hints are made of. */
export interface PageTraits {
  lang: string;
  /** As its `docsearch:version` tag states it. */
  version?: string;
  firstAlternate?: string;
  /** The hashes of its sentences, packed. */
  sentences: string;
  /** Most of its text is that of many links to other pages, as in an index. */
  isIndex?: true;
  /** For its links to other pages: the hash of the target's key, and the link's text. */
  linkTexts: [target: number, text: string][];
}
