import type { Content } from '../../model/evidence.ts';
import { type Change, readAlike, sketchesOf } from './comparison.ts';
import { samplesOf } from './sketch.ts';

/** A phrase that many texts share says little, and following it to all of them would take quadratic time. */
const MAX_GROUPS_PER_SAMPLE = 8;

/** A page's whole text or its main text, and what stands in its place. */
type Replacement = Pick<Change, 'page' | 'shown'> & Change['replacements'][number];

/** Those whose new texts resemble that of the first. */
type Group = [Replacement, ...Replacement[]];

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
    for (const { page, shown, replacements } of replaced) {
      for (const { before, after } of replacements) {
        const [replacement, group] = [{ page, shown, before, after }, this.#groupOf(after)];
        if (group) group.push(replacement);
        else groups.push(this.#found(replacement));
      }
    }
    this.#notices = new Set(groups.filter(([first, ...rest]) => rest.some((other) => usedToDiffer(first, other))));
    this.pages = new Set([...this.#notices].flat().map(({ page }) => page.id));
  }

  /** For a page that has no document to be compared with. */
  include(content: Content): boolean {
    if (this.#notices.size === 0) return false;
    const { sketch, main } = sketchesOf(content);
    const groups = (main ? [sketch, main.sketch] : [sketch]).map((each) => this.#groupOf(each));
    return groups.some((group) => group !== undefined && this.#notices.has(group));
  }

  #groupOf(sketch: string): Group | undefined {
    const shared = new Map<Group, number>();
    const samples = samplesOf(sketch);
    for (const group of samples.flatMap((sample) => this.#groupsBySample.get(sample) ?? []))
      shared.set(group, (shared.get(group) ?? 0) + 1);
    return [...shared].find(([[first], count]) => 4 * count >= samples.length && readAlike(first.after, sketch))?.[0];
  }

  #found(first: Replacement): Group {
    const group: Group = [first];
    for (const sample of samplesOf(first.after)) {
      const others = this.#groupsBySample.get(sample) ?? [];
      this.#groupsBySample.set(sample, [group, ...others].slice(0, MAX_GROUPS_PER_SAMPLE));
    }
    return group;
  }
}

/** Two versions of one page were alike before, and may well be rewritten alike. They keep what told them apart. */
function usedToDiffer(a: Replacement, b: Replacement): boolean {
  if (a.page === b.page) return false;
  if (!readAlike(a.before, b.before)) return true;
  const lostTheirTitles = a.page.state.title !== b.page.state.title && a.shown.title === b.shown.title;
  return lostTheirTitles || (a.page.textHash !== b.page.textHash && a.shown.textHash === b.shown.textHash);
}
