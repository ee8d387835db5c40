import type { Outline } from '../outline.ts';
import { describeLines } from './features.ts';
import { groupsAround } from './landmarks.ts';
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

/** After a line that is this likely, up to so many of the next in its group are taken to be as likely. */
const SURE = { chance: 0.8, lines: 4 };

/** For each line, the chance that it is the page's own text. */
export function predict(model: Model, outline: Outline, head: PageHead): number[] {
  const featuresOf = describeLines(outline, head, model.names);
  let [chance, holdsUntil] = [0, 0];
  return outline.lines.map((line, index) => {
    if (index < holdsUntil) return chance;
    chance = 1 / (1 + Math.exp(-logOddsOf(featuresOf(line, index), model)));
    const group = chance >= SURE.chance ? groupsAround(line)[0] : undefined;
    if (group) holdsUntil = Math.min(index + 1 + SURE.lines, group.end - 1);
    return chance;
  });
}

function logOddsOf(features: Float32Array, { roots, nodes }: Model): number {
  let sum = 0;
  for (let tree = 0; tree < roots.length && (tree !== EARLY.trees || sum < EARLY.logOdds); tree++) {
    let at = roots[tree] ?? 0;
    for (let feature = nodes[at] ?? -1; feature >= 0; feature = nodes[at] ?? -1)
      at = (features[feature] ?? 0) > (nodes[at + 1] ?? 0) ? (nodes[at + 2] ?? 0) : at + 3;
    sum += nodes[at + 1] ?? 0;
  }
  return sum;
}
