import type { Readable, Writable } from 'node:stream';
import * as clack from '@clack/prompts';
import { Interruption } from '../interruption.ts';

export interface Streams {
  input: Readable;
  output: Writable;
}

/** Says what is wrong with an answer, or nothing. */
type Check = (answer: string) => string | undefined;

/** Questions that always come back with an answer: Ctrl-C, Escape and the end of the input throw an `Interruption`. */
export class Prompts {
  readonly #streams: Streams;

  constructor({ input, output }: Streams) {
    this.#streams = { input, output };
  }

  /** An empty answer is `fallback`. */
  async text(message: string, check: Check, fallback?: string): Promise<string> {
    const filled = (answer = ''): string => answer.trim() || fallback || '';
    const shown = { placeholder: fallback, defaultValue: fallback };
    return filled(
      await this.#ask((io) => clack.text({ ...io, ...shown, message, validate: (it) => check(filled(it)) })),
    );
  }

  async secret(message: string, check: Check): Promise<string> {
    const validate = (answer = ''): string | undefined => check(answer.trim());
    const answer = await this.#ask<string | undefined>((io) =>
      clack.password({ ...io, message, validate, clearOnError: true }),
    );
    return answer?.trim() ?? '';
  }

  confirm(message: string, initialValue = true): Promise<boolean> {
    return this.#ask((io) => clack.confirm({ ...io, message, initialValue }));
  }

  select<Value extends string>(message: string, options: clack.Option<Value>[], initialValue?: Value): Promise<Value> {
    return this.#ask((io) => clack.select({ ...io, message, options, initialValue }));
  }

  say(kind: 'info' | 'success' | 'warn', message: string): void {
    clack.log[kind](message, this.#streams);
  }

  begin(title: string): void {
    clack.intro(title, this.#streams);
  }

  end(message: string): void {
    clack.outro(message, this.#streams);
  }

  async #ask<Answer>(
    prompt: (io: clack.CommonOptions) => Promise<Answer | typeof clack.CANCEL_SYMBOL>,
  ): Promise<Answer> {
    const { input } = this.#streams;
    // A prompt would wait for ever once its input has ended. At a terminal, Ctrl-D ends it and leaves it paused.
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const endAtCtrlD = (_: unknown, key?: { sequence?: string }): void => {
      if (key?.sequence === '\x04') queueMicrotask(() => input.isPaused() && ended.abort());
    };
    if (input.readableEnded) ended.abort();
    input.on('end', end).on('keypress', endAtCtrlD);
    try {
      const answer = await prompt({ ...this.#streams, signal: ended.signal });
      if (clack.isCancel(answer)) throw new Interruption('SIGINT', 'Stopped. Nothing was written.');
      return answer;
    } finally {
      input.off('end', end).off('keypress', endAtCtrlD);
    }
  }
}
