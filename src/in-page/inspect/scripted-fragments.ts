import { withoutFragment } from '../../model/url-parts.ts';

/** DevTools' `getEventListeners`. */
export type ListenersOf = (target: EventTarget) => Record<string, { listener: unknown }[] | undefined>;

/**
 * The fragments of links that lead to no element, since a script acts on a click. A handler that the page's working
 * links have too only scrolls or routes, and so proves nothing.
 */
export function scriptedFragments(listenersOf: ListenersOf): string[] {
  const here = withoutFragment(location.href);
  const links = [...document.querySelectorAll('a')].filter(({ href }) => typeof href === 'string' && href !== '');
  const lacksTarget = ({ href, hash }: HTMLAnchorElement): boolean =>
    href === here + hash && !document.getElementById(hash.slice(1));
  const handlersOf = (link: Element): string[] =>
    listenersOf(link).click?.map(({ listener }) => String(listener)) ?? [];

  const suspects = links.filter((link) => lacksTarget(link) && link.hash !== '' && handlersOf(link).length > 0);
  if (suspects.length === 0) return [];
  const working = links.filter((link) => link.href.startsWith(`${here}#`) && !lacksTarget(link));
  const usual = new Set(working.flatMap(handlersOf));
  return suspects
    .filter((link) => handlersOf(link).some((handler) => !usual.has(handler)))
    .map(({ hash }) => hash.slice(1));
}
