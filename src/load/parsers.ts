import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Tinypool } from 'tinypool';
import { PARSER_BUNDLE } from '../extract/bundle.ts';
import type { ExtractorOptions } from '../extract/extractor.ts';
import type { Tasks } from './parser-thread.ts';

const THREADS = Math.min(4, availableParallelism());

type Task<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0];

/** Threads for raw HTML, so that a long page does not hold up the loop that feeds the tabs. They start on first use. */
export class Parsers {
  #pool: Promise<Tinypool> | undefined;
  /** One task waits for each thread, so that none idles while this thread is busy. */
  readonly #limit = pLimit(2 * THREADS);
  readonly #options: ExtractorOptions;

  constructor({ content, remove, select, scrape, files }: ExtractorOptions) {
    this.#options = { content, remove, select, scrape, files };
  }

  /** A task that is given as a function is made only when its turn comes, with all that is known by then. */
  async run<Name extends keyof Tasks>(
    name: Name,
    task: Task<Name> | (() => Task<Name>),
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const pool = await (this.#pool ??= this.#start());
    const run = (): Promise<unknown> => pool.run(typeof task === 'function' ? task() : task, { name });
    return (await this.#limit(run)) as Awaited<ReturnType<Tasks[Name]>>;
  }

  /** Frees the threads' memory. A later task starts them again. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.destroy();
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
