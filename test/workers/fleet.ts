import { EventEmitter, once } from 'node:events';
import { onTestFinished } from 'vitest';
import type { CrawlEvent } from '../../src/index.ts';
import { shareTabs } from '../../src/visit/remote/shared-tabs.ts';
import { runWorker, type WorkerOptions } from '../../src/visit/remote/worker.ts';
import { startCli } from '../support/cli.ts';
import type { Running } from '../support/process.ts';
import type { TestRedis } from '../support/redis.ts';

/** A worker in a process of its own, for tests that kill it. */
export async function startWorker({ url }: TestRedis, ...flags: string[]): Promise<Running> {
  const worker = startCli(['worker', '--redis', url, ...flags]);
  await worker.printed(/is ready/);
  return worker;
}

export interface NearbyWorker {
  /** The URLs that it was given. */
  visited: string[];
  log: Lines;
  stop: () => Promise<void>;
}

/** A worker in the test's own process, which is quicker to start. */
export async function nearbyWorker({ url }: TestRedis, options: Partial<WorkerOptions> = {}): Promise<NearbyWorker> {
  const { tabs = 2, createVisitor: create = shareTabs(tabs, undefined) } = options;
  const [visited, log, controller] = [[] as string[], new Lines(), new AbortController()];
  const createVisitor: WorkerOptions['createVisitor'] = (...args) => {
    const visitor = create(...args);
    return {
      visit(request, signal) {
        visited.push(request.url);
        return visitor.visit(request, signal);
      },
      close: () => visitor.close(),
    };
  };
  const running = runWorker(
    { redis: url, tabs, createVisitor, log: (_level, message) => log.add(message) },
    controller.signal,
  );
  const stop = (): Promise<void> => {
    controller.abort();
    return running;
  };
  onTestFinished(stop);
  await log.seen(/is ready/);
  return { visited, log, stop };
}

/** Messages that a test can wait for. */
export class Lines {
  readonly all: string[] = [];
  readonly #added = new EventEmitter().setMaxListeners(0);

  readonly onEvent = (event: CrawlEvent): void => {
    if (event.type === 'notice') this.add(event.message);
  };

  add(line: string): void {
    this.all.push(line);
    this.#added.emit('line');
  }

  async seen(pattern: RegExp, times = 1): Promise<void> {
    while (this.all.filter((line) => pattern.test(line)).length < times) await once(this.#added, 'line');
  }
}

/** Something that happens when the test says so. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
