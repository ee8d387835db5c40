import { Mark } from '../../model/snapshot.ts';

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

function isForScreenReaders(style: CSSStyleDeclaration): boolean {
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip')) || /^inset\((50|100)%/.test(style.clipPath))
    return true;
  if (style.width === '1px' && style.overflow === 'hidden') return true;
  return Number.parseFloat(style.left) < OFF_SCREEN_PX.left || Number.parseFloat(style.top) < OFF_SCREEN_PX.top;
}
