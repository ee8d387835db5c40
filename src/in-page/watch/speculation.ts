import { uncurry } from '../natives.ts';

const selectAll = uncurry<Document, [string], NodeListOf<Element>>(Document.prototype, 'querySelectorAll');

/**
 * Speculation rules make the browser itself request pages, where neither the gates nor the write guard see it, and no
 * switch turns that off. A rule takes effect a microtask after its script is added, so this observer comes first.
 */
export function dropSpeculationRules(): void {
  new MutationObserver(() => {
    for (const script of selectAll(document, 'script[type="speculationrules" i]')) script.remove();
  }).observe(document, { childList: true, subtree: true });
}
