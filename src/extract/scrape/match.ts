import { asHtml, type Match, type Selector } from '../../model/docsearch.ts';
import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { isPermalink } from '../boilerplate.ts';
import { select } from '../selector.ts';
import { tidy } from '../tree.ts';

/** Throws if the selector is not valid. */
export type Matcher = (root: SnapshotElement, selector: Pick<Selector, 'selector' | 'type'>) => Match[];

/** Unicode noncharacters that stand for the brackets of a kept tag until the text is escaped. */
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1'];
const BRACKETS = /[\ufdd0\ufdd1]/g;

/** The XPath engine is large, so it is loaded only for the selectors that need it. */
export async function createMatcher(selectors: Pick<Selector, 'type'>[]): Promise<Matcher> {
  const xpath = selectors.some(({ type }) => type === 'xpath') ? await import('./xpath.ts') : undefined;
  return (root, { selector, type }) => {
    if (selector.trim() === '') return [];
    if (xpath && type === 'xpath') return xpath.selectByXPath(root, selector);
    return Array.from(select(root, selector), (element) => ({ element }));
  };
}

/** The text of the matches as one line of HTML. Its only tags are `keepTags`, and they have no attributes. */
export function htmlOf(matches: Match[], stripChars: string, keepTags: string[]): string {
  function write(node: SnapshotNode): string {
    if (typeof node === 'string') return node.replace(BRACKETS, '');
    const { tag, marks, children } = node;
    if (tag === 'a' && isPermalink(node)) return '';
    const inner = children.map(write).join('');
    const text = keepTags.includes(tag) ? `${OPEN}${tag}${CLOSE}${inner}${OPEN}/${tag}${CLOSE}` : inner;
    return marks & (Mark.box | Mark.hidden) || tag === 'br' ? ` ${text} ` : text;
  }

  const line = tidy(matches.map(({ element, text }) => write(text ?? element)).join(' '));
  return asHtml(strip(line, `${stripChars} `))
    .replaceAll(OPEN, '<')
    .replaceAll(CLOSE, '>');
}

function strip(text: string, characters: string): string {
  const all = Array.from(text);
  const isKept = (character: string): boolean => !characters.includes(character);
  return all.slice(Math.max(0, all.findIndex(isKept)), all.findLastIndex(isKept) + 1).join('');
}
