import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Tinypool } from 'tinypool';
import { PARSER_BUNDLE } from '../extract/bundle.ts';
import type { ExtractorOptions } from '../extract/extractor.ts';
import type { Tasks } from './parser-tasks.ts';

const THREADS = Math.min(4, availableParallelism());
/** Starting the threads costs more than reading this many characters does. */
const CHARS_BEFORE_THREADS = 250_000;

type Task<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];
type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/**
 * Reads raw HTML in threads, so that a long page does not hold up the loop that feeds the tabs. A few short pages are
 * read sooner without them.
 */
export class Parsers {
  #pool: Promise<Tinypool> | undefined;
  #ownTasks: Promise<Tasks> | undefined;
  #chars = 0;
  /** One task waits for each thread, so that none idles while this thread is busy. */
  readonly #limit = pLimit(2 * THREADS);
  readonly #options: ExtractorOptions;

  constructor({ content, remove, select, scrape, files }: ExtractorOptions) {
    this.#options = { content, remove, select, scrape, files };
  }

  /** A task that is given as a function is made only when its turn comes, with all that is known by then. */
  run<Name extends keyof Tasks>(name: Name, given: Task<Name> | (() => Task<Name>)): Promise<Result<Name>> {
    return this.#limit(async () => {
      const task = typeof given === 'function' ? given() : given;
      this.#chars += sizeOf(task);
      const result = this.#chars > CHARS_BEFORE_THREADS ? this.#runInThread(name, task) : this.#runHere(name, task);
      return (await result) as Result<Name>;
    }) as Promise<Result<Name>>;
  }

  /** Frees the threads' memory. Later tasks start them again, if they are worth it. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    this.#chars = 0;
    await (await pool)?.destroy();
  }

  async #runInThread<Name extends keyof Tasks>(name: Name, task: Task<Name>): Promise<unknown> {
    return (await (this.#pool ??= this.#start())).run(task, { name });
  }

  async #runHere<Name extends keyof Tasks>(name: Name, task: Task<Name>): Promise<unknown> {
    this.#ownTasks ??= import('./parser-tasks.ts').then(({ createTasks }) => createTasks(this.#options));
    const run = (await this.#ownTasks)[name] as (task: Task<Name>) => unknown;
    // A thread gets a copy too, which what is learned meanwhile does not change.
    return run(structuredClone(task));
  }

  async #start(): Promise<Tinypool> {
    const { Tinypool } = await import('tinypool');
    return new Tinypool({
      filename: PARSER_BUNDLE.href,
      workerData: this.#options,
      minThreads: THREADS,
      maxThreads: THREADS,
      concurrentTasksPerWorker: 2,
      execArgv: [],
    });
  }
}

function sizeOf(task: Task<keyof Tasks>): number {
  const page = 'html' in task ? task.html : task.rendered;
  return page.length + ('template' in task ? task.template.code.byteLength : 0);
}
