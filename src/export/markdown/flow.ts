import type { BlockContent, Heading, List, ListItem, PhrasingContent } from 'mdast';
import { TICK_BOX } from '../../extract/article/markup.ts';
import { type Element, isElement, type Node, textOf } from '../article-tree.ts';
import { type Context, phrasingOf } from './phrasing.ts';
import { isLayout, tableOf } from './table.ts';

const TASK_MARKS = new Map([
  [`${TICK_BOX.open} `, '[ ] '],
  [`${TICK_BOX.done} `, '[x] '],
]);

/** The blocks of an article. What Markdown has no form for, such as a figure, gives way to what it holds. */
export function flowOf(nodes: Node[], context: Context): BlockContent[] {
  return nodes.flatMap((node) =>
    isElement(node) ? fromElement(node, context) : paragraph(phrasingOf([node], context)),
  );
}

function fromElement(element: Element, context: Context): BlockContent[] {
  const { name, children } = element;
  if (/^h[1-6]$/.test(name)) return headingOf(element, context);
  switch (name) {
    case 'p':
      return paragraph(phrasingOf(children, context));
    case 'a':
      return paragraph(phrasingOf([element], context));
    case 'dt':
    case 'summary': {
      const [marks, words] = leadingMarks(children);
      const term = phrasingOf(words, { ...context, inTerm: true });
      return paragraph([...phrasingOf(marks, context), { type: 'strong', children: term }]);
    }
    case 'pre': {
      const lang = children.find(isElement)?.attribs.class?.replace('language-', '');
      return [{ type: 'code', lang, value: textOf(element) }];
    }
    case 'ul':
    case 'ol':
      return [listOf(element, context)];
    case 'blockquote':
      return [{ type: 'blockquote', children: flowOf(children, context) }];
    case 'hr':
      return [{ type: 'thematicBreak' }];
    case 'table': {
      if (isLayout(element)) return flowOf(children, context);
      const captions = children.filter((child) => isElement(child) && !/^t(?:head|body|foot|r)$/.test(child.name));
      return [...flowOf(captions, context), tableOf(element, context)];
    }
    default:
      return flowOf(children, context);
  }
}

function paragraph(children: PhrasingContent[]): BlockContent[] {
  return children.length > 0 ? [{ type: 'paragraph', children }] : [];
}

function headingOf(heading: Element, context: Context): BlockContent[] {
  const { anchors } = context;
  const slug = anchors.slugOf(textOf(heading));
  const marks = heading.children.filter(isMark);
  const ids = [heading, ...marks].map(({ attribs }) => attribs.id).filter((id) => id !== slug);
  const children = phrasingOf(
    heading.children.filter((child) => !isMark(child)),
    context,
  );
  const depth = Number(heading.name[1]) as Heading['depth'];
  return [...paragraph(ids.flatMap((id) => anchors.markFor(id))), { type: 'heading', depth, children }];
}

function listOf({ name, attribs, children }: Element, context: Context): List {
  const contents: BlockContent[][] = [];
  for (const child of children) {
    const blocks = flowOf([child], context);
    const last = contents.at(-1);
    // A nested list often stands beside its item instead of in it.
    if (last && !(isElement(child) && child.name === 'li')) last.push(...blocks);
    else contents.push(blocks);
  }
  const items = contents.map((blocks): ListItem => {
    const spread =
      blocks.length > 2 || blocks.slice(1).some((block) => block.type !== 'list' || (block.start ?? 1) !== 1);
    return { type: 'listItem', spread, children: withTaskMark(blocks) };
  });
  const start = name === 'ol' ? Number(attribs.start ?? 1) : undefined;
  return { type: 'list', ordered: name === 'ol', start, spread: items.some(({ spread }) => spread), children: items };
}

/** GitHub's mark in place of the tick box that an item starts with. */
function withTaskMark(blocks: BlockContent[]): BlockContent[] {
  const [first, ...others] = blocks;
  const [start, ...rest] = first?.type === 'paragraph' ? first.children : [];
  const mark = start?.type === 'text' ? TASK_MARKS.get(start.value.slice(0, 2)) : undefined;
  if (start?.type !== 'text' || mark === undefined) return blocks;
  return [...paragraph([{ type: 'html', value: mark }, { ...start, value: start.value.slice(2) }, ...rest]), ...others];
}

function isMark(node: Node): node is Element {
  return isElement(node) && node.name === 'a' && node.attribs.href === undefined;
}

function leadingMarks(nodes: Node[]): [marks: Node[], rest: Node[]] {
  const count = nodes.findIndex((node) => !isMark(node));
  return [nodes.slice(0, count), nodes.slice(count)];
}
