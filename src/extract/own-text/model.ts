import type { Outline } from '../outline.ts';
import { featuresOf } from './features.ts';
import type { PageHead } from './measures.ts';

/** Gradient-boosted trees, which `npm run train` makes. Their sum is the log-odds that a line is the page's own text. */
export interface Model {
  /** The words of class names that the trees ask about. */
  names: string[];
  /** Where each tree starts in `nodes`. */
  roots: number[];
  /**
   * A question is a feature, a threshold, and where to go on if the feature is above it. Otherwise the next node
   * follows. A leaf is -1 and its value.
   */
  nodes: number[];
}

/** Later trees only refine, so a line whose log-odds are this high after the first trees is spared the others. */
const EARLY = { trees: 25, logOdds: 1.2 };

/** For each line, the chance that it is the page's own text. */
export function predict({ names, roots, nodes }: Model, outline: Outline, head: PageHead): number[] {
  return Array.from(featuresOf(outline, head, names), (row) => {
    let sum = 0;
    for (let tree = 0; tree < roots.length && (tree !== EARLY.trees || sum < EARLY.logOdds); tree++) {
      let at = roots[tree] ?? 0;
      for (let feature = nodes[at] ?? -1; feature >= 0; feature = nodes[at] ?? -1)
        at = (row[feature] ?? 0) > (nodes[at + 1] ?? 0) ? (nodes[at + 2] ?? 0) : at + 3;
      sum += nodes[at + 1] ?? 0;
    }
    return 1 / (1 + Math.exp(-sum));
  });
}
