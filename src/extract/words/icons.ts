import { CODE_TAGS, Mark, type SnapshotElement, type SnapshotNode, tokenOf } from '../../model/snapshot.ts';
import { type Edits, isAriaHidden, isBlank } from './edits.ts';
import type { HasClue } from './survey.ts';

const GLYPHS = /\p{Co}/gu;
const SIGN = /^\s*[\p{S}\p{P}]\ufe0f?\s*$/u;

/** Private-use characters mean something only in the font that draws them. */
export function withoutGlyphs(text: string): string {
  return text.replace(GLYPHS, ' ');
}

/** Blanks the names that an icon font draws, and a lone name or sign that the page hides from screen readers. */
export function dropIcons(root: SnapshotElement, edits: Edits, hasClue: HasClue): void {
  function visit({ tag, attrs, children }: SnapshotElement, outerLabel: string): void {
    if (CODE_TAGS.has(tag)) return;
    const label = attrs['aria-label'] ?? outerLabel;
    let isSplitText: boolean | undefined;
    for (const [index, child] of children.entries()) {
      if (typeof child === 'string' || !hasClue(child)) continue;
      let isIcon = (child.marks & Mark.icon) !== 0;
      const text = isIcon ? undefined : decorativeText(child);
      if (text !== undefined) {
        // Pages also hide real text from screen readers, and give them a label or a hidden twin in its place.
        isSplitText ??= children.length > 2 && children.every(isHiddenFromReaders);
        const hasTwin = isTwin(children[index - 1]) || isTwin(children[index + 1]);
        isIcon = text.includes('_') || !(isSplitText || hasTwin || label.includes(text));
      }
      if (isIcon) edits.set(child, { children: [' '] });
      else visit(child, label);
    }
  }
  visit(root, '');
}

function decorativeText(element: SnapshotElement): string | undefined {
  const { children } = element;
  const [text] = children;
  if (children.length !== 1 || typeof text !== 'string' || !isAriaHidden(element)) return undefined;
  return tokenOf(children) === 'name' || SIGN.test(text) ? text.trim() : undefined;
}

function isHiddenFromReaders(node: SnapshotNode): boolean {
  return typeof node === 'string' ? isBlank(node) : isAriaHidden(node) || isTwin(node);
}

function isTwin(node: SnapshotNode | undefined): boolean {
  return typeof node === 'object' && (node.marks & Mark.hidden) !== 0 && node.children.length > 0;
}
