import { Mark } from '../../model/snapshot.ts';

const HIDDEN = Mark.hidden | Mark.box | Mark.block;

const BY_TAG = new Map<string, number>();
for (const [marks, tags] of [
  [HIDDEN, 'head title meta link base datalist noembed noframes param rp'],
  [0, 'a abbr b big br cite code del dfn em i ins kbd label mark q s samp small span strong sub sup time tt u var wbr'],
  [Mark.box, 'td th button input select textarea meter progress marquee math'],
  [
    Mark.box | Mark.block,
    `html body address article aside blockquote caption center col colgroup dd details dialog dir div dl dt fieldset
     figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p plaintext
     pre search section summary table tbody tfoot thead tr ul xmp`,
  ],
] as const) {
  for (const tag of tags.split(/\s+/)) BY_TAG.set(tag, marks);
}

/** Whether `defaultMarks` knows how browsers lay this element out. */
export function isStandard(tag: string): boolean {
  return BY_TAG.has(tag);
}

/** The marks of an element by the browser's own style sheet and the element's attributes. */
export function defaultMarks(tag: string, attrs: Record<string, string>): number {
  const { style = '', hidden, open, type } = attrs;
  if (style === '' && hidden === undefined && tag !== 'dialog' && tag !== 'input') return BY_TAG.get(tag) ?? 0;
  const isClosed = (tag === 'dialog' && open === undefined) || (tag === 'input' && type === 'hidden');
  if (isClosed || (hidden !== undefined && hidden !== 'until-found') || /display\s*:\s*none/i.test(style))
    return HIDDEN;
  return (BY_TAG.get(tag) ?? 0) | (/visibility\s*:\s*hidden/i.test(style) ? Mark.hidden : 0);
}
