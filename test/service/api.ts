import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Serving } from '../../src/job/create-serving.ts';
import { startServer } from '../../src/server/server.ts';
import { createLog } from '../../src/service/log.ts';
import type { Run, ServedJob, Status } from '../../src/service/schemas.ts';
import { tempDir } from '../support/temp.ts';

export interface Answer<Body> {
  status: number;
  body: Body;
}

/** A job that needs no browser. */
export function manifest(urls: string | string[], config: Record<string, unknown> = {}) {
  const seeds = [{ kind: 'static_list', params: { urls: [urls].flat() } }];
  return { name: 'docs', config: { seeds, fetcher: { client: { kind: 'standard' }, max_retries: 0 }, ...config } };
}

export function clientOf(origin: string, token?: string) {
  const authorization: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

  async function call<Body = Record<string, unknown>>(
    method: string,
    path: string,
    body?: unknown,
  ): Promise<Answer<Body>> {
    const headers = { ...authorization, ...(body !== undefined && { 'content-type': 'application/json' }) };
    const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    return { status: response.status, body: (text.startsWith('{') ? JSON.parse(text) : text) as Body };
  }

  async function done<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const answer = await call<Body>(method, path, body);
    expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
    return answer.body;
  }

  async function* events(runId: string, headers = {}): AsyncGenerator<{ event: string; id?: string; data: unknown }> {
    const response = await fetch(`${origin}/v1/runs/${runId}/events`, { headers: { ...authorization, ...headers } });
    let rest = '';
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const blocks = (rest + chunk).split('\n\n');
      rest = blocks.pop() ?? '';
      for (const block of blocks) {
        const field = (name: string) => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1];
        yield { event: field('event') ?? '', id: field('id'), data: JSON.parse(field('data') ?? '') };
      }
    }
  }

  /** The run, once it has this status or passes this test. Throws if it ends first. */
  async function until(runId: string, wanted: Status | ((run: Run) => boolean)): Promise<Run> {
    let run: Run | undefined;
    for await (const { event, data } of events(runId)) {
      if (event !== 'run') continue;
      run = data as Run;
      if (typeof wanted === 'string' ? run.status === wanted : wanted(run)) return run;
    }
    throw new Error(`The run ended otherwise: ${JSON.stringify(run)}`);
  }

  const createJob = (content: unknown) => done<ServedJob>('POST', '/v1/jobs', content);
  const startRun = (jobId: string) => done<Run>('POST', `/v1/jobs/${jobId}/runs`);
  return {
    origin,
    call,
    done,
    events,
    until,
    createJob,
    startRun,
    run: async (content: unknown) => startRun((await createJob(content)).id),
    runsOf: async (jobId: string) => (await done<{ runs: Run[] }>('GET', `/v1/jobs/${jobId}/runs`)).runs,
  };
}

/** A server on loopback, until the test ends or `close` is called. */
export async function startApi(options: Partial<Serving> = {}) {
  const usual = { host: '127.0.0.1', port: 0, allowPrivate: false, maxRuns: 2, logLevel: 'debug' };
  const serving = { ...usual, dataDir: join(tempDir(), 'data'), ...options };
  const logged: string[] = [];
  const server = await startServer(serving, createLog('debug', { write: (line) => logged.push(line) }));
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= server.close());
  onTestFinished(async () => {
    await close();
    expect(logged.filter((line) => /"(?:stack|err)":/.test(line))).toEqual([]);
  });
  return { ...clientOf(server.origin, serving.token), dataDir: serving.dataDir, logged, close };
}
