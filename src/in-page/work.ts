import { shapeOf } from '../model/work-key.ts';
import { clearTimeout, realNow, setTimeout } from './natives.ts';

export type WorkKind = 'load' | 'request' | 'stream' | 'socket' | 'worker' | 'message' | 'database' | 'computation';

/** One thing under way that may still change the page. */
export interface Task {
  kind: WorkKind;
  /** Names the same work on every page of a site. */
  key: string;
  /** The window that started it. Work dies with its frame. */
  owner: Window;
  /** When it has been silent for too long and stops holding the page. */
  givesUpAt(): number;
  /** Until this time the task holds the page, even if it is known not to be worth a wait. */
  holdsUntil?(): number;
  /** Whether the site's other pages need not wait for this task. By default, true once it has timed out. */
  wasInVain?(): boolean;
  /** Known from the start not to be worth a wait. */
  background?: boolean;
}

/** The page's pending work. A page is not read while foreground work is open. */
export class Work {
  /** Rises whenever foreground work starts or ends, so that a quiet moment can be told from a lucky one. */
  activity = 0;
  awaited: Record<string, number> = {};
  /** Keys that this page waited for in vain. */
  learned = new Set<string>();
  #known = new Set<string>();
  readonly #open = new Set<Task>();
  #wake: (() => void) | undefined;

  /** Returns the function that ends the task. */
  begin(task: Task): () => void {
    this.#open.add(task);
    if (this.#holds(task)) this.stir(task.kind);
    return () => {
      if (!this.#open.delete(task)) return;
      // The task ended after all, so other pages have to wait for it.
      if (!task.background) this.learned.delete(task.key);
      if (this.#holds(task)) this.activity += 1;
      this.wake();
    };
  }

  /** Records work that is over at once, but may have started more. */
  stir(kind: string): void {
    this.activity += 1;
    this.awaited[kind] = (this.awaited[kind] ?? 0) + 1;
  }

  know(keys: string[]): void {
    this.#known = new Set(keys);
  }

  isKnown(key: string): boolean {
    return this.#known.has(key) || this.learned.has(key) || (this.#known.size > 0 && this.#known.has(shapeOf(key)));
  }

  isKnownOnlyByShape(key: string): boolean {
    return this.isKnown(key) && !this.#known.has(key) && !this.learned.has(key);
  }

  get open(): Task[] {
    for (const task of this.#open) if (task.owner.closed) this.#open.delete(task);
    return [...this.#open];
  }

  get foreground(): Task[] {
    const now = realNow();
    return this.open.filter((task) => {
      if (!this.#holds(task)) return false;
      if (now < this.#releasesAt(task)) return true;
      if (task.wasInVain?.() ?? true) this.learned.add(task.key);
      else task.background = true;
      return false;
    });
  }

  async drained(): Promise<void> {
    for (let tasks = this.foreground; tasks.length > 0; tasks = this.foreground) {
      const soonest = tasks.reduce((at, task) => Math.min(at, this.#releasesAt(task)), Number.POSITIVE_INFINITY);
      await this.change(soonest - realNow());
    }
  }

  /** Resolves when a task ends or the DOM changes, at the latest after `limitMs`. */
  change(limitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(limitMs + 1, 1000));
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  wake(): void {
    this.#wake?.();
    this.#wake = undefined;
  }

  #holds(task: Task): boolean {
    return !task.background && (!this.isKnown(task.key) || realNow() < (task.holdsUntil?.() ?? 0));
  }

  #releasesAt(task: Task): number {
    return Math.max(task.holdsUntil?.() ?? 0, this.isKnown(task.key) ? 0 : task.givesUpAt());
  }
}
