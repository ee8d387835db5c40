import type { z } from 'zod';
import { checkOptions } from './check-options.ts';
import type { FrontEnd } from './front-end.ts';
import { crawlSchema } from './options.ts';
import { redisUrl } from './redis-url.ts';
import { usageError } from './usage-error.ts';

const workerSchema = crawlSchema.pick({ redis: true, concurrency: true, browserPath: true });

export type WorkerOptions = z.input<typeof workerSchema>;

export function createWorker(input: WorkerOptions, frontEnd: FrontEnd): WorkerOptions & { redis: string } {
  const { redis, ...options } = checkOptions(workerSchema, input, frontEnd);
  if (redis === undefined) throw usageError('Name the Redis, as in "render-crawl worker --redis redis://host:6379".');
  return { ...options, redis: redisUrl(redis, frontEnd) };
}
