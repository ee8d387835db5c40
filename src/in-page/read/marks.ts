import { Mark, namesIconFont, type Token } from '../../model/snapshot.ts';
import { getComputedStyle } from '../natives.ts';

const OFF_SCREEN_PX = { left: -999, top: -8999 };

/** What layout says about an element. `revealsOnScroll`: a transparent element may be waiting for its turn. */
export function marksOf(element: Element, style: CSSStyleDeclaration, revealsOnScroll: boolean): number {
  const { display, position } = style;
  if (display === 'none') return Mark.hidden | Mark.box | Mark.block;

  let marks = style.visibility === 'visible' && style.fontSize !== '0px' ? 0 : Mark.invisible;
  if (display === 'contents' || display.startsWith('ruby')) return marks;
  if (display !== 'inline') marks |= Mark.box;
  if (!display.startsWith('inline') && display !== 'table-cell' && display !== 'math') marks |= Mark.block;
  if (position === 'fixed') marks |= Mark.fixed;
  // `hidden="until-found"` folds text that the browser's own search unfolds.
  if (style.contentVisibility === 'hidden' && !element.hasAttribute('hidden')) marks |= Mark.hidden;

  const isOutOfFlow = position === 'absolute' || position === 'fixed';
  if (style.opacity === '0' && (isOutOfFlow || !revealsOnScroll)) marks |= Mark.hidden;
  if (isOutOfFlow && isForScreenReaders(style)) marks |= Mark.hidden;
  return marks;
}

/** What style says about an element that holds one token. */
export function tokenMarksOf(element: Element, style: CSSStyleDeclaration, token: Token): number {
  if (token === 'name') return hasIconFont(element, style) ? Mark.icon : 0;
  if (style.userSelect !== 'none') return 0;
  // Where a whole page cannot be selected, that says nothing about one number.
  const { body } = element.ownerDocument;
  return body && getComputedStyle(body).userSelect === 'none' ? 0 : Mark.unselectable;
}

/** Fonts are never loaded, so the glyph cannot be measured. */
function hasIconFont(element: Element, style: CSSStyleDeclaration): boolean {
  const { fontFamily } = style;
  if (namesIconFont(fontFamily)) return true;
  // Whatever it is called: a font for this one word, with no fallback, whose ligatures are switched on.
  if (fontFamily.includes(',') || !/"liga"(?! 0)/.test(style.fontFeatureSettings)) return false;
  return element.parentElement !== null && getComputedStyle(element.parentElement).fontFamily !== fontFamily;
}

function isForScreenReaders(style: CSSStyleDeclaration): boolean {
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip')) || /^inset\((50|100)%/.test(style.clipPath))
    return true;
  if (style.width === '1px' && style.overflow === 'hidden') return true;
  return Number.parseFloat(style.left) < OFF_SCREEN_PX.left || Number.parseFloat(style.top) < OFF_SCREEN_PX.top;
}
