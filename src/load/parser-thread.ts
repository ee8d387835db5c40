// The entry of the threads that parse and extract raw HTML. The build bundles it to dist/parser-thread.js.
import { workerData } from 'node:worker_threads';
import type { ExtractorOptions } from '../extract/extractor.ts';
import { createTasks } from './parser-tasks.ts';

// The pool puts its own data first.
const [, options] = workerData as [unknown, ExtractorOptions];

export const { read, readAsServed, readAsTemplate, observe } = await createTasks(options);
