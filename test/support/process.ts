import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { SHORT_LIVED } from './node-flags.ts';

export interface ProcessOptions {
  cwd?: string;
  /** Added to the environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  uid?: number;
  gid?: number;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  finished: Promise<Finished>;
  /** Resolves once stdout or stderr matches. Rejects, with the output, if the process ends first. */
  printed: (pattern: RegExp) => Promise<RegExpExecArray>;
  kill: (signal?: NodeJS.Signals) => Promise<Finished>;
}

/** The developer's own settings, which must not steer a test. */
const AMBIENT =
  /^(MEILI|RENDER_CRAWL_(HEADERS|BASIC_AUTH|STORAGE_STATE|TOKEN)$|(OUTPUT_MODE|DATABASE_URL|MAX_PAGES|MAX_DEPTH|WORKER_COUNT|CRAWL_DELAY_MS)$|FORCE_COLOR$|(HTTPS?|ALL|NO)_PROXY$)/i;

/** Starts a program that is killed, if it still runs, when the test ends. */
export function startProcess(command: string, args: string[], { env, ...options }: ProcessOptions = {}): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !AMBIENT.test(name));
  const child = spawn(command, args, { ...options, env: { ...Object.fromEntries(inherited), ...env } });

  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (output.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (output.stderr += chunk));

  const finished = new Promise<Finished>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });

  function printed(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      check();
      child.stdout.on('data', check);
      child.stderr.on('data', check);
      finished.then(
        ({ stdout, stderr }) => reject(new Error(`${command} ended without printing ${pattern}:\n${stdout}${stderr}`)),
        reject,
      );
    });
  }

  function kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Finished> {
    child.kill(signal);
    return finished;
  }

  onTestFinished(async () => {
    await kill();
  });
  return { child, finished, printed, kill };
}

/** Starts a Node script that cannot reach the developer's own Meilisearch. */
export function startNode(script: string, args: string[], options?: ProcessOptions): Running {
  const shield = new URL('shield-local-meili.mjs', import.meta.url).href;
  return startProcess(process.execPath, [...SHORT_LIVED, '--import', shield, script, ...args], options);
}
