import type { ControlLessons, ControlsKnown, Trial } from '../../in-page/protocol.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';

/** A kind of control is no longer pressed once it has given the same links, or none, on this many pages in a row. */
const MIN_PAGES = 3;
const MAX_ENTRIES = 2000;

/** What the controls of one origin do, so that few of its pages have to press them. */
export class ControlMemory {
  readonly #entries = new Map<string, { trial: Trial; pages: number }>();
  readonly #leavers = new Set<string>();
  readonly #harmful = new Set<string>();

  get known(): Pick<ControlsKnown, 'settled' | 'leavers' | 'harmful'> {
    const settled = [...this.#entries.values()].filter(
      ({ trial: { holds }, pages }) => holds === 'everywhere' || (holds === 'if-repeated' && pages >= MIN_PAGES),
    );
    return { settled: settled.map(({ trial }) => trial.key), leavers: [...this.#leavers], harmful: [...this.#harmful] };
  }

  learn({ trials, leavers }: ControlLessons): void {
    for (const shape of leavers) if (this.#leavers.size < MAX_ENTRIES) this.#leavers.add(shape);
    for (const trial of trials) {
      const earlier = this.#entries.get(trial.key);
      if (earlier ? earlier.trial.holds !== 'if-repeated' : this.#entries.size >= MAX_ENTRIES) continue;
      const isRepeat = earlier !== undefined && addressesOf(earlier.trial) === addressesOf(trial);
      this.#entries.set(trial.key, { trial, pages: isRepeat ? earlier.pages + 1 : 1 });
    }
  }

  /** A page hung or crashed while a control of this kind was pressed. */
  markHarmful(kind: string): void {
    if (this.#harmful.size < MAX_ENTRIES) this.#harmful.add(kind);
  }

  /**
   * What a page's controls lead to, whether it pressed them or left that to an earlier page. The links come in a hidden
   * element, so that they are judged as the page's other links are and add nothing to its text.
   */
  linksOf({ trials, recalled }: ControlLessons): { menu: SnapshotElement | undefined; routes: string[] } {
    const all = [...trials, ...recalled.flatMap((key) => this.#entries.get(key)?.trial ?? [])];
    const children = all.flatMap(({ links }) => links);
    const menu = { tag: 'nav', attrs: { 'data-render-crawl-ignore': '' }, marks: Mark.hidden, children };
    return { menu: children.length > 0 ? menu : undefined, routes: all.flatMap(({ routes }) => routes) };
  }
}

function addressesOf({ links, routes }: Trial): string {
  return [...links.map(({ attrs }) => attrs.href), ...routes].join(' ');
}
