import { fileURLToPath } from 'node:url';
import { type Finished, type ProcessOptions, type Running, startNode } from './process.ts';
import { tempDir } from './temp.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command, by default in an empty folder. */
export function startCli(args: string[], { cwd = tempDir(), env }: ProcessOptions = {}): Running {
  return startNode(MAIN, args, { cwd, env });
}

export function runCli(args: string[], options?: ProcessOptions): Promise<Finished> {
  return startCli(args, options).finished;
}
