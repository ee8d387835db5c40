import type { Answers, PosedQuestion } from '../../extract/raw/answers.ts';
import { addUses, MAX_QUESTIONS, type Question, questionKey } from '../../model/questions.ts';

/** Once this many different answers have changed nothing, a question is open: no page can be expected to repeat one. */
const MIN_ANSWERS_TO_OPEN = 8;

interface Seen {
  question: PosedQuestion;
  values: Set<string>;
  range?: Answers['range'];
}

/** What a template's scripts ask of a page, and the answers to which they have been seen to change nothing. */
export class SeenAnswers {
  /** Rises whenever earlier answers no longer cover all that is asked. */
  version = 0;
  readonly #seen: Seen[] = [];
  readonly #byKey = new Map<string, Seen>();

  get questions(): PosedQuestion[] {
    return this.#seen.map(({ question }) => question);
  }

  get isOverfull(): boolean {
    return this.#seen.length > MAX_QUESTIONS;
  }

  addQuestions(questions: Question[]): void {
    for (const question of questions) {
      const key = questionKey(question);
      const known = this.#byKey.get(key);
      if (known && !addUses(known.question, question)) continue;
      this.version += 1;
      if (known) continue;
      const seen = { question: { ...structuredClone(question), isOpen: false }, values: new Set<string>() };
      this.#seen.push(seen);
      this.#byKey.set(key, seen);
    }
  }

  /** Names each answer, or for an open question each sign, so that it can be known or suspect like any trait. */
  traitsOf(answers: Answers[]): string[] {
    return answers.flatMap(({ values, signs }, index) => [
      ...[...signs].map((sign) => `${index} ${sign}`),
      ...(this.#seen[index]?.question.isOpen ? [] : [...values].map((value) => `${index} = ${value}`)),
    ]);
  }

  /** Whether each count and length lies between two that were seen, so that no limit in a script can single it out. */
  coversRanges(answers: Answers[]): boolean {
    return answers.every(({ range }, index) => {
      const seen = this.#seen[index]?.range;
      return !range || (seen !== undefined && seen[0] <= range[0] && range[1] <= seen[1]);
    });
  }

  /** Takes in the answers of a page that read the same with and without its scripts. */
  addAnswers(answers: Answers[]): void {
    for (const [index, seen] of this.#seen.entries()) {
      const { values = [], range } = answers[index] ?? {};
      for (const value of values) if (seen.values.size < MIN_ANSWERS_TO_OPEN) seen.values.add(value);
      seen.question.isOpen = seen.values.size >= MIN_ANSWERS_TO_OPEN;
      const [min, max] = seen.range ?? [Number.POSITIVE_INFINITY, 0];
      if (range) seen.range = [Math.min(min, range[0]), Math.max(max, range[1])];
    }
  }
}
