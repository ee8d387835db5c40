/**
 * A page as a tree: the composed DOM, with shadow roots and same-origin frames inlined. Raw HTML parses to the same
 * shape, so there is one extractor. Comments and the contents of scripts, styles and templates are left out.
 */
export interface Snapshot {
  /** The page's address when it was read. */
  url: string;
  /** The `html` element. */
  root: SnapshotElement;
}

export type SnapshotNode = SnapshotElement | string;

export interface SnapshotElement {
  tag: string;
  /** `href` is absolute on links. */
  attrs: Record<string, string>;
  children: SnapshotNode[];
  /** A sum of `Mark` bits. */
  marks: number;
}

export const Mark = {
  /** Has a box of its own, so words end at its edges. */
  box: 1,
  /** Its box takes whole lines. */
  block: 2,
  /** Not displayed, nor is anything in it. */
  hidden: 4,
  /** Its own text is invisible; its children say so for themselves. */
  invisible: 8,
  /** Pinned to the viewport, as banners and dialogs are. */
  fixed: 16,
  /** Its text is a number that cannot be selected, as line numbers are. */
  unselectable: 32,
  /** Its text is a name that an icon font draws as a picture. */
  icon: 64,
} as const;

/** The texts that a style can turn into decoration: a `number` may be `unselectable`, and a `name` an `icon`. */
export type Token = 'number' | 'name';

/** The names in these elements are code, never icons. */
export const CODE_TAGS: ReadonlySet<string> = new Set(['pre', 'code', 'kbd', 'samp']);

const MAX_TOKEN_CHARS = 80;
const NUMBER = /^\s*\d+\s*(?:[.:|]\s*)?$/;
const NAME = /^\s*[a-z\d][a-z\d_-]+\s*$/;

/** What an element with these children holds, if it is one token. Only then are the styles behind those marks read. */
export function tokenOf(children: readonly SnapshotNode[], inCode = false): Token | undefined {
  const text = children[0];
  if (children.length !== 1 || typeof text !== 'string' || text.length > MAX_TOKEN_CHARS) return undefined;
  if (NUMBER.test(text)) return 'number';
  return !inCode && NAME.test(text) ? 'name' : undefined;
}

/** Whether the first font of a `font-family` calls itself an icon font. Later ones are fallbacks, often for emoji. */
export function namesIconFont(families: string): boolean {
  return /^[^,]*(?:\bicon(?:font)?\b|icons\b|symbols|awesome)/i.test(families);
}

/** Elements that a snapshot leaves out: code, and the shapes of drawings. */
export const OMITTED: ReadonlySet<string> = new Set(
  'script style template noscript path circle ellipse rect line polyline polygon use defs symbol desc'.split(' '),
);

/** Elements whose children are fallbacks or form values, not text of the page. */
export const CHILDLESS: ReadonlySet<string> = new Set(
  'iframe frame canvas video audio object select textarea datalist noframes noembed'.split(' '),
);

/** Longer values are cut, links excepted. A bundler writes a small picture into its `src`. */
export function longestValue(attribute: string): number {
  return attribute === 'src' ? 65_536 : 2048;
}
