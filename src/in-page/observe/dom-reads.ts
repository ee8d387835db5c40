import { type Question, URL_PARTS } from '../../model/questions.ts';
import { afterCall, afterGet } from '../intercept.ts';
import type { QuestionLog } from './question-log.ts';

/** The properties that give an element's content, and what each is about. */
const CONTENT: [owner: object, about: Question['about'], names: string][] = [
  [Node.prototype, 'text', 'textContent nodeValue'],
  [CharacterData.prototype, 'text', 'data length'],
  [Text.prototype, 'text', 'wholeText'],
  [HTMLElement.prototype, 'text', 'innerText outerText'],
  [HTMLAnchorElement.prototype, 'text', 'text'],
  [HTMLScriptElement.prototype, 'text', 'text'],
  [HTMLTextAreaElement.prototype, 'text', 'value'],
  [HTMLTemplateElement.prototype, 'html', 'content'],
  [Element.prototype, 'html', 'innerHTML outerHTML'],
  [Node.prototype, 'tag', 'nodeName'],
  [Element.prototype, 'tag', 'tagName localName'],
  [Element.prototype, 'attribute-names', 'attributes'],
  [Element.prototype, 'size', 'clientWidth clientHeight scrollWidth scrollHeight childElementCount'],
  [HTMLElement.prototype, 'size', 'offsetWidth offsetHeight'],
];

/** The properties that give the attribute of the same name. */
const REFLECTED: [owner: object, names: string][] = [
  [Element.prototype, 'id role'],
  [HTMLElement.prototype, 'title lang dir'],
  [HTMLAnchorElement.prototype, 'rel target download hreflang name'],
  [HTMLImageElement.prototype, 'alt src'],
  [HTMLMetaElement.prototype, 'name content'],
  [HTMLTimeElement.prototype, 'dateTime'],
  [HTMLModElement.prototype, 'dateTime cite'],
  [HTMLQuoteElement.prototype, 'cite'],
  [HTMLDataElement.prototype, 'value'],
  [HTMLInputElement.prototype, 'name type value'],
];

const COLLECTIONS = { links: 'a[href], area[href]', anchors: 'a[name]', images: 'img', forms: 'form' };

/** Reports each way in which a script can find an element or read one. */
export function watchDomReads(log: QuestionLog): void {
  watchLookUps(log);
  watchAttributes(log);
  for (const [owner, about, names] of CONTENT) {
    for (const name of names.split(' '))
      afterGet(owner, name, (node: Node, value) => log.read(node, { about }, about === 'tag' ? undefined : value));
  }
  afterGet(Document.prototype, 'title', ({ head }: Document, value) => {
    const title = head?.children && [...head.children].find((child) => child instanceof HTMLTitleElement);
    if (title) log.read(title, { about: 'text' }, value);
  });
  // What is read of a copy is read of the original.
  afterCall(Node.prototype, 'cloneNode', (node: Node, _args, copy: Node) =>
    log.read(node, { about: 'text' }, copy.textContent),
  );
  afterCall(Element.prototype, 'getBoundingClientRect', (element: Element) => log.read(element, { about: 'size' }));
  afterCall(Document.prototype, 'evaluate', () => log.giveUp());
  afterCall(XPathExpression.prototype, 'evaluate', () => log.giveUp());
}

function watchLookUps(log: QuestionLog): void {
  const selectors: Record<string, (argument: string) => string> = {
    querySelector: (selector) => selector,
    querySelectorAll: (selector) => selector,
    getElementById: (id) => `[id="${id.replace(/["\\]/g, '\\$&')}"]`,
    getElementsByName: (name) => `[name="${name.replace(/["\\]/g, '\\$&')}"]`,
    getElementsByTagName: (tag) => (tag === '*' ? tag : CSS.escape(tag)),
    getElementsByClassName: (names) => names.replace(/\s*(\S+)\s*/g, (_, name: string) => `.${CSS.escape(name)}`),
  };
  for (const owner of [Document.prototype, Element.prototype]) {
    for (const [name, selectorOf] of Object.entries(selectors)) {
      afterCall(owner, name, (scope: Node, [argument], found: Iterable<Node> | Node | null) =>
        log.found(scope, selectorOf(String(argument)), found === null || found instanceof Node ? [found] : found),
      );
    }
  }
  for (const [name, selector] of Object.entries(COLLECTIONS))
    afterGet(Document.prototype, name, (scope: Node, found) => log.found(scope, selector, found as Iterable<Node>));

  const tested = (element: Element, selector: unknown, found?: unknown): void => {
    if (element.isConnected) log.found(document, String(selector), found instanceof Node ? [found] : []);
  };
  for (const name of ['matches', 'webkitMatchesSelector', 'closest'])
    afterCall(Element.prototype, name, (element: Element, [selector], found) => tested(element, selector, found));
  afterCall(DOMTokenList.prototype, 'contains', (_list, [name]) =>
    log.found(document, `.${CSS.escape(String(name))}`, []),
  );
}

function watchAttributes(log: QuestionLog): void {
  const read = (element: Node, name: unknown, value: unknown): void =>
    log.read(element, { about: 'attribute', attribute: String(name).toLowerCase() }, value);

  for (const name of ['getAttribute', 'hasAttribute', 'getAttributeNode'])
    afterCall(Element.prototype, name, (element: Element, [attribute], value) => read(element, attribute, value));
  afterCall(Element.prototype, 'getAttributeNames', (element: Element) =>
    log.read(element, { about: 'attribute-names' }),
  );
  afterGet(Attr.prototype, 'value', ({ ownerElement, name }: Attr, value) => {
    if (ownerElement) read(ownerElement, name, value);
  });
  afterGet(Element.prototype, 'className', (element: Element, value) => read(element, 'class', value));
  for (const [owner, names] of REFLECTED) {
    for (const name of names.split(' ')) afterGet(owner, name, (element: Element, value) => read(element, name, value));
  }
  for (const owner of [HTMLAnchorElement.prototype, HTMLLinkElement.prototype]) {
    for (const urlPart of URL_PARTS)
      afterGet(owner, urlPart, (link: Element, value) =>
        log.read(link, { about: 'attribute', attribute: 'href', urlPart }, value),
      );
  }

  afterGet(HTMLElement.prototype, 'dataset', (element: Element, dataset) => {
    const report = (key: string | symbol, value?: unknown): void => {
      if (typeof key === 'string') read(element, `data-${key.replace(/[A-Z]/g, '-$&')}`, value);
    };
    return new Proxy(dataset as DOMStringMap, {
      get(target, key) {
        const value: unknown = Reflect.get(target, key);
        report(key, value);
        return value;
      },
      has(target, key) {
        report(key);
        return key in target;
      },
      ownKeys(target) {
        log.read(element, { about: 'attribute-names' });
        return Reflect.ownKeys(target);
      },
      set: (target, key, value) => Reflect.set(target, key, value),
    });
  });
}
