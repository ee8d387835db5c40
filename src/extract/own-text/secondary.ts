import type { Outline } from '../outline.ts';
import { closeGaps } from './flow.ts';
import { findFurniture } from './furniture.ts';
import type { PageHead } from './measures.ts';
import { type Model, predict } from './model.ts';
import trained from './trained.json' with { type: 'json' };

/** The model has seen hardly a page with fewer letters, and such a page has little to clean. */
const MIN_PAGE_SIZE = 1000;
/** The threshold as a share of the best expected F1. A half would maximize F1; less keeps more of what is in doubt. */
const STRICTNESS = 0.42;

/** Marks the blocks that are likely no part of the page's own text. */
export function markSecondary(outline: Outline, head: PageHead, model: Model = trained): void {
  const { lines } = outline;
  const furniture = findFurniture(outline);
  const own = findOwnLines(outline, head, model);
  for (const [index, { block }] of lines.entries()) if (furniture.has(index) || !own[index]) block.isSecondary = true;
}

function findOwnLines(outline: Outline, head: PageHead, model: Model): boolean[] {
  const sizes = outline.lines.map(({ size }) => size);
  if (sizes.reduce((sum, size) => sum + size, 0) < MIN_PAGE_SIZE) return sizes.map(() => true);
  const chances = predict(model, outline, head);
  const threshold = STRICTNESS * bestExpectedF1(chances, sizes);
  const likely = chances.map((chance) => chance >= threshold);
  return closeGaps(outline, likely, head.title);
}

/**
 * How well the likeliest lines are expected to match the own text. The threshold follows it, so that a page on which
 * the model is sure of nothing keeps nearly all.
 */
function bestExpectedF1(chances: number[], sizes: number[]): number {
  const ranked = chances
    .map((chance, index) => ({ chance, size: sizes[index] ?? 0 }))
    .sort((a, b) => b.chance - a.chance);
  const own = ranked.reduce((sum, { chance, size }) => sum + chance * size, 0);
  let [best, kept, right] = [0, 0, 0];
  for (const { chance, size } of ranked) {
    kept += size;
    right += chance * size;
    best = Math.max(best, (2 * right) / (kept + own));
  }
  return best;
}
