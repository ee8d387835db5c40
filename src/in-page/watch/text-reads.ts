import { lookOf } from '../../model/snapshot.ts';
import { interceptAccess } from '../intercept.ts';
import { uncurry } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const isConnected = uncurry<Node, [], boolean>(Node.prototype, 'isConnected');
const parentElement = uncurry<Node, [], Element | null>(Node.prototype, 'parentElement');
const localName = uncurry<Element, [], string>(Element.prototype, 'localName');
const attribute = uncurry<Element, [string], string | null>(Element.prototype, 'getAttribute');
const PageElement = Element;

/** Without `outerHTML`, which themes read to move a table into a wrapper. */
const GETTERS: [prototype: Node, names: string[]][] = [
  [Node.prototype, ['textContent', 'nodeValue']],
  [CharacterData.prototype, ['data']],
  [Text.prototype, ['wholeText']],
  [Element.prototype, ['innerHTML']],
  [HTMLElement.prototype, ['innerText', 'outerText']],
];

/** Records the elements whose text the page's scripts ask for while it loads. With other text they may do otherwise. */
export function watchTextReads(tracker: Tracker): void {
  function record(node: Node): void {
    if (tracker.ready || !isConnected(node)) return;
    const element = node instanceof PageElement ? node : parentElement(node);
    if (element) tracker.textReads.add(lookOf(localName(element), attribute(element, 'class')));
  }
  for (const [prototype, names] of GETTERS) for (const name of names) interceptAccess(prototype, name, 'get', record);
}
