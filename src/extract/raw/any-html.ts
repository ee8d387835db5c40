import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import { OMITTED } from '../../model/snapshot.ts';
import { NodeBudget } from './node-budget.ts';
import type { RawElement } from './tidy-html.ts';

/** Parses any HTML as the standard says. Below `maxDepth`, elements keep only their text. */
export function parseAnyHtml(html: string, maxDepth: number): RawElement {
  function copy(element: Html.Element, depth: number): RawElement {
    const attrs = Object.fromEntries(element.attrs.map(({ name, value }) => [name, value]));
    const children = composedChildren(element).map((node) =>
      'tagName' in node && depth < maxDepth ? copy(node, depth + 1) : textOf(node),
    );
    return { tag: element.tagName, attrs, children };
  }
  const { childNodes } = parse(html, { treeAdapter: countingAdapter(new NodeBudget()) });
  return copy(childNodes.find((node) => 'tagName' in node) as Html.Element, 0);
}

function countingAdapter(budget: NodeBudget): typeof defaultTreeAdapter {
  /** Text makes a node only where it cannot join the one before. */
  function countAdded({ childNodes }: Html.ParentNode, insert: () => void): void {
    const before = childNodes.length;
    insert();
    budget.spend(childNodes.length - before);
  }
  return {
    ...defaultTreeAdapter,
    createElement(tagName, namespace, attrs) {
      budget.spend();
      return defaultTreeAdapter.createElement(tagName, namespace, attrs);
    },
    createCommentNode(data) {
      budget.spend();
      return defaultTreeAdapter.createCommentNode(data);
    },
    insertText: (parent, text) => countAdded(parent, () => defaultTreeAdapter.insertText(parent, text)),
    insertTextBefore: (parent, text, next) =>
      countAdded(parent, () => defaultTreeAdapter.insertTextBefore(parent, text, next)),
  };
}

/** A declarative shadow root stands before the host's own children. Slots are left to the browser. */
function composedChildren(element: Html.Element): Html.ChildNode[] {
  const isShadowRoot = (node: Html.ChildNode): node is Html.Template =>
    node.nodeName === 'template' && (node as Html.Element).attrs.some(({ name }) => name === 'shadowrootmode');
  const shadowRoot = element.childNodes.find(isShadowRoot);
  return shadowRoot ? [...shadowRoot.content.childNodes, ...element.childNodes] : element.childNodes;
}

function textOf(node: Html.ChildNode): string {
  let text = '';
  // No recursion: this is where trees too deep for the stack end up.
  for (const stack = [node]; stack.length > 0; ) {
    const next = stack.pop() as Html.ChildNode;
    if ('value' in next) text += next.value;
    else if ('childNodes' in next && !OMITTED.has(next.nodeName)) {
      // Not `push(...children)`: a call cannot take that many arguments.
      for (const child of next.childNodes.toReversed()) stack.push(child);
    }
  }
  return text;
}
