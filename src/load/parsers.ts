import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { PARSER_BUNDLE } from '../extract/bundle.ts';
import type { ExtractorOptions } from '../extract/extractor.ts';
import type { Tasks } from './parser-thread.ts';

const MAX_THREADS = 4;

/** Threads for raw HTML, so that a long page does not hold up the loop that feeds the tabs. They start on first use. */
export class Parsers {
  #pool: Promise<Tinypool> | undefined;
  readonly #options: ExtractorOptions;

  constructor({ content, remove, select, scrape, files }: ExtractorOptions) {
    this.#options = { content, remove, select, scrape, files };
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    task: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.#pool ??= this.#start();
    return (await (await this.#pool).run(task, { name })) as Awaited<ReturnType<Tasks[Name]>>;
  }

  /** Frees the threads' memory. A later task starts them again. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.destroy();
  }

  async #start(): Promise<Tinypool> {
    const { Tinypool } = await import('tinypool');
    const threads = Math.min(MAX_THREADS, availableParallelism());
    return new Tinypool({
      filename: PARSER_BUNDLE.href,
      workerData: this.#options,
      minThreads: threads,
      maxThreads: threads,
      execArgv: [],
    });
  }
}
