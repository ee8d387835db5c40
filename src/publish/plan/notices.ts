import type { Content } from '../../model/evidence.ts';
import { type Change, readAlike } from './comparison.ts';
import { samplesOf, shinglesOf, sketchOf } from './sketch.ts';

/** A phrase that many texts share says little, and following it to all of them would take quadratic time. */
const MAX_GROUPS_PER_SAMPLE = 8;

/** Pages whose new texts resemble that of the first. */
type Group = [Change, ...Change[]];

/**
 * Finds the texts that stand in for pages, such as a bot check or a consent wall: those that several pages show in
 * place of texts that differed.
 */
export class NoticeDetector {
  /** The ids of the indexed pages that show one. */
  readonly pages: ReadonlySet<string>;
  readonly #groupsBySample = new Map<number, Group[]>();
  readonly #notices: Set<Group>;

  /** `replaced`: the pages that have lost their own text. */
  constructor(replaced: Change[]) {
    const groups: Group[] = [];
    for (const change of replaced) {
      const group = this.#groupOf(change.sketch);
      if (group) group.push(change);
      else groups.push(this.#found(change));
    }
    this.#notices = new Set(groups.filter(([first, ...rest]) => rest.some((other) => usedToDiffer(first, other))));
    this.pages = new Set([...this.#notices].flat().map(({ page }) => page.id));
  }

  /** For a page that has no document to be compared with. */
  include(content: Content): boolean {
    const group = this.#notices.size > 0 ? this.#groupOf(sketchOf(shinglesOf(content.text()))) : undefined;
    return group !== undefined && this.#notices.has(group);
  }

  #groupOf(sketch: string): Group | undefined {
    const shared = new Map<Group, number>();
    const samples = samplesOf(sketch);
    for (const group of samples.flatMap((sample) => this.#groupsBySample.get(sample) ?? []))
      shared.set(group, (shared.get(group) ?? 0) + 1);
    return [...shared].find(([[first], count]) => 4 * count >= samples.length && readAlike(first.sketch, sketch))?.[0];
  }

  #found(first: Change): Group {
    const group: Group = [first];
    for (const sample of samplesOf(first.sketch)) {
      const others = this.#groupsBySample.get(sample) ?? [];
      this.#groupsBySample.set(sample, [group, ...others].slice(0, MAX_GROUPS_PER_SAMPLE));
    }
    return group;
  }
}

/** Two versions of one page were alike before, and may well be rewritten alike. They keep what told them apart. */
function usedToDiffer(a: Change, b: Change): boolean {
  if (!readAlike(a.page.state.sketch, b.page.state.sketch)) return true;
  const lostTheirTitles = a.page.state.title !== b.page.state.title && a.shown.title === b.shown.title;
  return lostTheirTitles || (a.page.textHash !== b.page.textHash && a.shown.textHash === b.shown.textHash);
}
