import { isPlaceholder } from '../model/placeholder.ts';
import { realNow, uncurry } from './natives.ts';

const Observer = MutationObserver;
const nodeName = uncurry<Node, [], string>(Node.prototype, 'nodeName');
const textContent = uncurry<Node, [], string | null>(Node.prototype, 'textContent');
const EVERYTHING: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
  characterDataOldValue: true,
};
/** A clock or a counter changes length by a little and has added nothing. */
const SLACK_CHARS = 3;

/** Tells work that adds text from work that only keeps the page busy. */
export class TextWatch {
  /** When text last came that the page had not shown before. */
  lastAddedAt = 0;
  #counts = { mutations: 0, rewrites: 0, additions: 0, removals: 0 };
  #shown = new Set<string>();
  #length = 0;
  #longest = 0;
  readonly #observer = new Observer((records) => this.#countChanges(records));
  readonly #onMutation: () => void;

  constructor(onMutation: () => void) {
    this.#onMutation = onMutation;
  }

  observe(root: Node): void {
    this.#observer.observe(root, EVERYTHING);
  }

  /** Counters that only rise: any change of the DOM, any change of text, new text, and text taken out. */
  get counts(): Readonly<Record<'mutations' | 'rewrites' | 'additions' | 'removals', number>> {
    this.#countChanges(this.#observer.takeRecords());
    return { ...this.#counts };
  }

  /** Starts afresh for another route. */
  forget(): void {
    this.#shown = new Set();
    this.#longest = this.#length;
  }

  #countChanges(records: MutationRecord[]): void {
    if (records.length === 0) return;
    let added = '';
    let removed = 0;
    for (const record of records) {
      if (record.type === 'attributes' || isCode(record.target)) continue;
      if (record.type === 'characterData') {
        added += textOf(record.target);
        removed += record.oldValue?.length ?? 0;
      }
      for (const node of record.addedNodes) added += textOf(node);
      for (const node of record.removedNodes) removed += textOf(node).length;
    }
    this.#counts.mutations += 1;
    if (removed > 0) this.#counts.removals += 1;
    if (removed > 0 || added !== '') this.#counts.rewrites += 1;
    this.#length += added.length - removed;
    if (this.#isNew(added)) {
      this.#counts.additions += 1;
      this.lastAddedAt = realNow();
    }
    this.#onMutation();
  }

  #isNew(text: string): boolean {
    if (isPlaceholder(text.trim())) return false;
    const gist = `${text.slice(0, 200)}${text.slice(200).slice(-200)}`.replace(/[\d\s]+/g, '');
    const grew = this.#length > this.#longest + SLACK_CHARS;
    if (grew) this.#longest = this.#length;
    if (gist === '' || this.#shown.has(gist)) return grew;
    this.#shown.add(gist);
    return true;
  }
}

function isCode(node: Node): boolean {
  return nodeName(node) === 'SCRIPT' || nodeName(node) === 'STYLE';
}

function textOf(node: Node): string {
  return nodeName(node) === '#comment' || isCode(node) ? '' : (textContent(node) ?? '');
}
