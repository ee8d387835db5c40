import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { elementsOf, textOf } from '../tree.ts';

const MAX_WRAPPERS = 4;
const MIN_SHARE = 0.9;

/** Shows a wrapper that keeps the whole page invisible until a script has run. */
export function uncloak(root: SnapshotElement): void {
  const body = elementsOf(root).at(-1) ?? root;
  let wrappers = [body];
  for (let depth = 0; depth <= MAX_WRAPPERS; depth++, wrappers = wrappers.flatMap(elementsOf)) {
    const cloak = wrappers.find(({ attrs }) => /visibility\s*:\s*hidden/i.test(attrs.style ?? ''));
    if (cloak && textOf(cloak).length > MIN_SHARE * textOf(body).length) cloak.marks &= ~Mark.hidden;
  }
}
