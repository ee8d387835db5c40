import { realNow } from '../natives.ts';
import type { Control } from './controls.ts';
import type { PageDriver } from './page-driver.ts';
import type { Change, Presser } from './presser.ts';
import type { Trials } from './trials.ts';

/** How often one control, such as "Load more", is pressed. */
const MAX_REPEATS = 200;
/** This many of a kind are pressed one by one, which shows whether each closes the one before. */
const SOLO_PRESSES = 2;
/** How many are pressed together: few enough for the page to draw in time, or as many as a browser has connections. */
const MAX_BATCH = { local: 40, requesting: 6 };
/** A round that outlasts the timeout fails the page, and rounds get slower as it grows. So each aims at this share. */
const ROUND_SHARE_OF_TIMEOUT = 1 / 8;

/** What has been done with one control. */
interface Progress {
  control: Control;
  /** `again`: its last press added something, and so may the next. */
  state: 'new' | 'again' | 'done';
  presses: number;
}

/** How the controls of one kind behave on this page. */
interface Behaviour {
  fruitfulPresses: number;
  /** Each takes away what the one before has added, as page numbers do. */
  isExclusive: boolean;
  makesRequests: boolean;
  /** What the last round took for each of its controls. */
  msPerPress: number;
  lastAdded: string[];
}

/** Presses the controls in the content, such as tabs, "Load more" and pagers, until none adds anything. */
export class Unfolder {
  readonly #byElement = new WeakMap<Element, Progress>();
  readonly #byName = new Map<string, Progress>();
  readonly #shapes = new Set<string>();
  readonly #behaviours = new Map<string, Behaviour>();
  /** The last page number that was pressed. */
  #pageNumber = 1;
  readonly #driver: PageDriver;
  readonly #presser: Presser;
  readonly #trials: Trials;

  constructor(driver: PageDriver, presser: Presser, trials: Trials) {
    this.#driver = driver;
    this.#presser = presser;
    this.#trials = trials;
  }

  /** Resolves to false if a press replaced the page while other controls were still waiting. */
  async run(): Promise<boolean> {
    for (let waiting = this.#survey(); ; ) {
      const [next] = waiting.sort((a, b) => this.#rankOf(a) - this.#rankOf(b));
      if (!next || !this.#presser.mayPress()) return true;
      const batch = this.#batchOf(next, waiting);
      const others = batch.slice(1).map(({ control }) => control);
      const startedAt = realNow();
      const change = await this.#presser.press([next.control, ...others], { isFirst: next.presses === 0 });
      this.#behaviourOf(next.control.kind).msPerPress = (realNow() - startedAt) / batch.length;
      this.#learn(next, change);
      this.#pageNumber = next.control.pageNumber ?? this.#pageNumber;
      if (this.#presser.hasLostPage) {
        this.#trials.recordLeaver(next.control);
        return waiting.every(({ control }) => control.shape === next.control.shape);
      }
      const repeats = change.effect === 'added' && next.control.type === 'unmarked';
      for (const progress of batch) {
        progress.presses += 1;
        progress.state = repeats && this.#driver.mayGoOn('presses', progress.presses < MAX_REPEATS) ? 'again' : 'done';
      }
      // The control has folded what was open, with any controls in it.
      const isToggle = change.effect === 'nothing' && change.hasFolded && next.control.type === 'unmarked';
      const toggle = isToggle ? this.#find(next.control) : undefined;
      if (toggle) await this.#presser.press([toggle]);
      if (batch.length > 1 && next.control.element.matches('[aria-expanded]')) this.#retryClosed(batch);
      waiting = this.#survey(change, next.control);
    }
  }

  /** Finds the controls that wait for a press, after the `pressed` one has made this `change`. */
  #survey(change?: Change, pressed?: Control): Progress[] {
    const turnedPage = change?.effect === 'added' && change.hasFolded && pressed?.type === 'unmarked';
    // New buttons that come without any text are the next step of an action, as "Execute" is after "Try it out".
    const cameInVain = ({ shape }: Control): boolean =>
      change?.effect === 'popup' ||
      change?.effect === 'action' ||
      (change?.effect === 'nothing' && pressed?.type === 'unmarked' && !this.#shapes.has(shape));
    const all = this.#presser.controls
      .filter(({ isMenu }) => !isMenu)
      .map((control) => {
        const known = this.#progressOf(control);
        const progress = known ?? { control, state: cameInVain(control) ? 'done' : 'new', presses: 0 };
        // A turned page has other rows under the same buttons.
        const isInOtherRow =
          turnedPage && control.follows !== progress.control.follows && control.kind !== pressed.kind;
        if (isInOtherRow && this.#onlyAdds(control)) progress.state = 'new';
        if (control.isOpen) progress.state = 'done';
        this.#byElement.set(control.element, Object.assign(progress, { control }));
        return progress;
      });
    for (const progress of all) {
      this.#byName.set(progress.control.name, progress);
      if (progress.state !== 'done') this.#shapes.add(progress.control.shape);
    }
    return all.filter(
      (progress) =>
        progress.state !== 'done' &&
        !this.#trials.leavesPage(progress.control) &&
        this.#trials.admits(progress.control, sampleOf(progress)),
    );
  }

  /** A control is known by its element, or by its name if a press has replaced that or given it another page number. */
  #progressOf({ element, name, pageNumber }: Control): Progress | undefined {
    const [own, namesake] = [this.#byElement.get(element), this.#byName.get(name)];
    if (pageNumber !== undefined && pageNumber !== own?.control.pageNumber) return namesake;
    return own ?? (namesake?.control.element.isConnected ? undefined : namesake);
  }

  /** What is in view is unfolded before the page is turned, and a pager runs to its end before anything turns it back. */
  #rankOf({ control, state }: Progress): number {
    if (state === 'again') return 3;
    if (control.type === 'tab') return 2;
    if (this.#onlyAdds(control)) return 1;
    return (control.pageNumber ?? 0) > this.#pageNumber ? 4 : 5;
  }

  #onlyAdds({ type, kind, pageNumber }: Control): boolean {
    const { fruitfulPresses, isExclusive } = this.#behaviourOf(kind);
    return type !== 'unmarked' || (fruitfulPresses > 0 && !isExclusive && pageNumber === undefined);
  }

  /** A large page takes long to draw and to read, so controls that do not undo each other are pressed together. */
  #batchOf(next: Progress, waiting: Progress[]): Progress[] {
    const { kind, type } = next.control;
    const { fruitfulPresses, isExclusive, makesRequests, msPerPress } = this.#behaviourOf(kind);
    // Tabs of one kind have one label, and so stand in different bars.
    const isSafe = !isExclusive && fruitfulPresses >= (type === 'tab' ? 1 : SOLO_PRESSES);
    if (!isSafe || next.state === 'again') return [next];
    const alike = waiting.filter(({ control, state }) => control.kind === kind && state === 'new');
    const inTime = Math.ceil((ROUND_SHARE_OF_TIMEOUT * this.#driver.tracker.timeoutMs) / msPerPress);
    return alike.slice(0, Math.min(inTime, makesRequests ? MAX_BATCH.requesting : MAX_BATCH.local));
  }

  #learn(progress: Progress, change: Change): void {
    const { kind, type } = progress.control;
    const isFruitful = change.effect === 'added' || (type !== 'unmarked' && change.effect === 'nothing');
    const behaviour = this.#behaviourOf(kind);
    behaviour.makesRequests ||= change.madeRequests;
    if (isFruitful) {
      behaviour.fruitfulPresses += 1;
      behaviour.isExclusive ||= behaviour.lastAdded.some((text) => change.lost.has(text));
      behaviour.lastAdded = change.added;
    }
    this.#trials.sample(sampleOf(progress), isFruitful ? { ...change, effect: 'added' } : change);
    // A "Load more" that has asked in vain, and gone, may well have more to show on another page.
    const hasRunOut = change.effect === 'nothing' && change.madeRequests && !this.#find(progress.control);
    // The links of a press that added text are in the page's snapshot.
    this.#trials.record(kind, isFruitful || hasRunOut ? 'nowhere' : 'if-repeated', {
      ...change,
      ...(isFruitful && { links: [] }),
    });
  }

  /** The control as the page shows it now. */
  #find({ name, element }: Control): Control | undefined {
    return this.#presser.controls.find((other) => other.element === element || other.name === name);
  }

  /** Disclosures that are closed after they were pressed together have closed each other, so each gets its own turn. */
  #retryClosed(batch: Progress[]): void {
    for (const control of this.#presser.controls) {
      const progress = this.#progressOf(control);
      if (!progress || control.isOpen || !batch.includes(progress)) continue;
      progress.state = 'new';
      this.#behaviourOf(control.kind).isExclusive = true;
    }
  }

  #behaviourOf(kind: string): Behaviour {
    const behaviour = this.#behaviours.get(kind) ?? {
      fruitfulPresses: 0,
      isExclusive: false,
      makesRequests: false,
      msPerPress: 0,
      lastAdded: [],
    };
    this.#behaviours.set(kind, behaviour);
    return behaviour;
  }
}

/** Repeats are sampled apart: a toggle adds text on its first press, and never on its second. */
function sampleOf({ control: { kind }, state }: Progress): string {
  return state === 'again' ? `${kind} again` : kind;
}
