import { realNow } from './natives.ts';
import type { TextWatch } from './text-watch.ts';

/** Rounds without new text before a request is a poll. One that has given its text already gets fewer. */
const IDLE_ROUNDS = { beforeText: 12, afterText: 2 };
/** `IDLE_ROUNDS` for a loop whose URL changes every round, which may fetch many pages before it renders. */
const IDLE_ROUNDS_OF_PATH = 40;
/** A poll that adds text for ever is a live feed. */
const MAX_ROUNDS = 16;

interface History {
  rounds: number;
  idleRounds: number;
  /** The count of additions when the last round ended. */
  additions: number;
  gaveText: boolean;
}

/** Tells polling from retries and from paging, by what the earlier rounds of a request added. */
export class Repeats {
  #byKey = new Map<string, History>();
  #byPath = new Map<string, { rounds: number; idleRounds: number; additions: number; since: number }>();
  readonly #text: TextWatch;

  constructor(text: TextWatch) {
    this.#text = text;
  }

  /** `path` catches loops whose every round has another address; they get `idleTimeoutMs` in all. */
  judge(key: string, path: string, idleTimeoutMs: number): 'first' | 'again' | 'poll' | 'useless' {
    const { additions } = this.#text.counts;
    const loop = this.#byPath.get(path) ?? { rounds: 0, idleRounds: 0, additions, since: realNow() };
    this.#byPath.set(path, loop);
    if (additions !== loop.additions) Object.assign(loop, { additions, idleRounds: 0 });
    const outstayed =
      loop.idleRounds >= IDLE_ROUNDS_OF_PATH || (loop.rounds >= 2 && realNow() - loop.since > idleTimeoutMs);

    const history = this.#byKey.get(key);
    if (!history) return outstayed ? 'poll' : 'first';
    if (additions !== history.additions) Object.assign(history, { additions, idleRounds: 0, gaveText: true });
    const allowed = history.gaveText ? IDLE_ROUNDS.afterText : IDLE_ROUNDS.beforeText;
    if (!outstayed && history.idleRounds < allowed && history.rounds < MAX_ROUNDS) return 'again';
    return history.gaveText ? 'poll' : 'useless';
  }

  /** A failed round is no sign of polling: the next is a retry. */
  ended(key: string, path: string, succeeded: boolean): void {
    const loop = this.#byPath.get(path);
    if (loop) Object.assign(loop, { rounds: loop.rounds + 1, idleRounds: loop.idleRounds + 1 });
    const history = this.#byKey.get(key) ?? { rounds: 0, idleRounds: 0, additions: 0, gaveText: false };
    history.rounds += 1;
    if (succeeded) history.idleRounds += 1;
    history.additions = this.#text.counts.additions;
    this.#byKey.set(key, history);
  }

  /** After a scroll or a click, the same request may well bring something new. */
  forget(): void {
    this.#byKey = new Map();
    this.#byPath = new Map();
  }
}
