import type { ControlLessons, ControlsKnown, Trial } from '../protocol.ts';
import type { Control } from './controls.ts';
import type { Change } from './presser.ts';

/** A kind of control is given up on a page after this many presses, if none of them did anything. */
const SAMPLE = 3;

/** Says which controls are worth a press, by what the site's other pages and this page's presses have shown. */
export class Trials {
  /** A control was left alone, since one of its kind has made a page hang. */
  hasAvoidedHang = false;
  readonly #known: ControlsKnown;
  readonly #settled: Set<string>;
  readonly #recalled = new Set<string>();
  readonly #trials = new Map<string, Trial>();
  /** By kind: how many more presses may do nothing. */
  readonly #chances = new Map<string, number>();
  readonly #leavers: string[] = [];

  constructor(known: ControlsKnown) {
    this.#known = known;
    this.#settled = new Set(known.pressesAll ? [] : known.settled);
  }

  get lessons(): ControlLessons {
    return { trials: [...this.#trials.values()], recalled: [...this.#recalled], leavers: this.#leavers };
  }

  /** `kind` is given for presses that are sampled apart from the control's first. */
  admits(control: Control, kind: string = control.kind): boolean {
    const { isSignedIn, pressesAll, harmful } = this.#known;
    if (isSignedIn && !pressesAll && (control.type === 'unmarked' || control.type === 'picker')) return false;
    if (harmful.includes(control.kind)) {
      this.hasAvoidedHang = true;
      return false;
    }
    return (this.#chances.get(kind) ?? SAMPLE) > 0 && !this.recalls(control.kind);
  }

  /** Whether the host knows what this key gives. It then adds those links to the page. */
  recalls(key: string): boolean {
    if (this.#settled.has(key)) this.#recalled.add(key);
    return this.#settled.has(key);
  }

  /** Whether a control that is built like this one has replaced a page, so that it has to wait until the text is read. */
  leavesPage({ shape }: Control): boolean {
    return this.#known.leavers.includes(shape) || this.#leavers.includes(shape);
  }

  recordLeaver({ shape }: Control): void {
    this.#leavers.push(shape);
  }

  /** Counts a press toward the sample of its kind. One that folded something shows that the kind does something. */
  sample(kind: string, { effect, hasFolded }: Change): void {
    const left = this.#chances.get(kind) ?? SAMPLE;
    if (effect === 'added' || effect === 'left') this.#chances.set(kind, Number.POSITIVE_INFINITY);
    else if (this.#known.pressesAll) return;
    else if (effect !== 'nothing') this.#chances.set(kind, left - SAMPLE);
    else if (!hasFolded) this.#chances.set(kind, left - 1);
  }

  record(key: string, holds: Trial['holds'], { links, routes }: Pick<Change, 'links' | 'routes'>): void {
    const trial = this.#trials.get(key) ?? { key, holds, links: [], routes: [] };
    this.#trials.set(key, trial);
    if (holds === 'nowhere') trial.holds = holds;
    for (const link of links) trial.links.push(link);
    trial.routes.push(...routes);
  }
}
