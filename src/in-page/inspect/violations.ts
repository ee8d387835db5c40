import type Axe from 'axe-core';
import type { Violation } from '../../model/inspection.ts';

const MAX_VIOLATIONS = 100;
const MAX_CLASSES = 2;
/** What a build tool adds to a class name, and numbers. */
const GENERATED = /^(?:css|sc|svelte)-\w+$|(?:__?|-)(?=\w*[\dA-Z])\w{4,}$|\d+/g;

/** What axe-core finds serious or critical, once for each rule and component. The host has loaded it into the page. */
export async function findViolations(): Promise<Violation[]> {
  const { axe } = window as unknown as { axe: typeof Axe };
  const options = { resultTypes: ['violations' as const], elementRef: true, iframes: false, preload: false };
  const found = new Map<string, Violation>();
  for (const { id, help, nodes } of (await axe.run(document, options)).violations) {
    for (const { impact, element, target } of nodes) {
      if (!element || (impact !== 'serious' && impact !== 'critical')) continue;
      const component = componentOf(element);
      const selector = typeof target[0] === 'string' ? target[0] : undefined;
      if (!found.has(`${id} ${component}`)) found.set(`${id} ${component}`, { rule: id, help, component, selector });
    }
  }
  return [...found.values()].slice(0, MAX_VIOLATIONS);
}

/** Names an element as it is named on every page and in every build: by its classes, or else by those around it. */
function componentOf(element: Element): string {
  const outer =
    element.classList.length > 0
      ? null
      : element.parentElement?.closest('[class], nav, header, footer, aside, main, form');
  return outer ? `${nameOf(outer)} ${element.localName}` : nameOf(element);
}

function nameOf({ localName, classList }: Element): string {
  const classes = [...classList].slice(0, MAX_CLASSES).map((name) => name.replace(GENERATED, ''));
  return [localName, ...classes.filter(Boolean)].join('.');
}
