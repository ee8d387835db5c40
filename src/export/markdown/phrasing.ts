import type { PhrasingContent } from 'mdast';
import { type Element, isElement, type Node, textOf } from '../article-tree.ts';
import type { References } from '../folder/references.ts';
import type { Anchors } from './anchors.ts';

const STRESS = { em: 'emphasis', strong: 'strong', del: 'delete' } as const;

export interface Context {
  references: References;
  anchors: Anchors;
  inCode?: boolean;
  inCell?: boolean;
  /** In a line that is bold as a whole. */
  inTerm?: boolean;
}

/** What stands inside a line. The only HTML that it makes is its own tags, with nothing of the site's in them. */
export function phrasingOf(nodes: Node[], context: Context): PhrasingContent[] {
  return joined(
    nodes.flatMap((node) => (isElement(node) ? fromElement(node, context) : fromText(textOf(node), context))),
  );
}

function fromText(value: string, { inCode }: Context): PhrasingContent {
  return { type: inCode ? 'inlineCode' : 'text', value };
}

function fromElement(element: Element, context: Context): PhrasingContent[] {
  const { name, attribs, children } = element;
  const { references, anchors } = context;
  const inner = (change?: Partial<Context>): PhrasingContent[] => phrasingOf(children, { ...context, ...change });
  switch (name) {
    case 'a':
      if (attribs.href === undefined) return anchors.markFor(attribs.id);
      return [{ type: 'link', url: references.link(attribs.href), children: inner() }];
    case 'img':
      return [{ type: 'image', url: references.picture(attribs.src ?? ''), alt: attribs.alt }];
    case 'br':
      return [context.inCell ? { type: 'html', value: '<br>' } : { type: 'break' }];
    case 'code':
    case 'kbd':
      return inner({ inCode: true });
    case 'sub':
    case 'sup':
      return [{ type: 'html', value: `<${name}>` }, ...inner(), { type: 'html', value: `</${name}>` }];
    case 'em':
    case 'strong':
    case 'del': {
      const isIdle = name !== 'del' && (context.inCode || context.inTerm || !/[\p{L}\p{N}]/u.test(textOf(element)));
      return isIdle ? inner() : [{ type: STRESS[name], children: inner() }];
    }
    default:
      return inner();
  }
}

/** Two spans of one kind side by side would have their marks run together. */
function joined(nodes: PhrasingContent[]): PhrasingContent[] {
  const result: PhrasingContent[] = [];
  for (const node of nodes) {
    const last = result.at(-1);
    if (last?.type !== node.type || node.type === 'html' || node.type === 'link') result.push(node);
    else if ('value' in last && 'value' in node) last.value += node.value;
    else if ('children' in last && 'children' in node) last.children = joined([...last.children, ...node.children]);
    else result.push(node);
  }
  return result;
}
