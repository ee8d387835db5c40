export type Child = Node | string | undefined | false;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Strings become text, never markup. */
export function element(
  tag: string,
  attributes: Record<string, string | undefined>,
  ...children: Child[]
): HTMLElement {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) created.setAttribute(name, value);
  created.append(...present(children));
  return created;
}

/** A button with a `data-NAME` attribute, whose clicks `onPress` handles. */
export function button(
  name: string,
  value: string,
  attributes: Record<string, string | undefined>,
  ...children: Child[]
): HTMLElement {
  return element('button', { type: 'button', [`data-${name}`]: value, ...attributes }, ...children);
}

export function onPress(
  container: HTMLElement,
  name: string,
  handle: (value: string, event: MouseEvent) => void,
): void {
  container.addEventListener('click', (event) => {
    const value = (event.target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    if (typeof value === 'string') handle(value, event);
  });
}

/** Changes only what differs, so that focus, a selection and a click under way outlast the updates of a live crawl. */
export function render(container: Element, ...children: Child[]): void {
  patch(
    container,
    present(children).map((child) => (typeof child === 'string' ? new Text(child) : child)),
  );
}

function patch(container: Element, wanted: Node[]): void {
  const held = [...container.childNodes];
  for (const surplus of held.slice(wanted.length)) surplus.remove();
  for (const [index, node] of wanted.entries()) {
    const old = held[index];
    if (!old) container.append(node);
    else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      for (const { name } of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      patch(old, [...node.childNodes]);
    } else if (!old.isEqualNode(node)) old.replaceWith(node);
  }
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== undefined && child !== false);
}
