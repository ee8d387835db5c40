import { randomUUID } from 'node:crypto';
import { Meilisearch } from 'meilisearch';
import { locateProgram } from '../../scripts/setup/locate-program.mjs';
import { freePort } from './ports.ts';
import { type Running, startProcess } from './process.ts';
import { tempDir } from './temp.ts';

export interface Meili {
  url: string;
  /** The master key. */
  key: string;
  /** Returns the answer's JSON, for error statuses too. If the call starts a task, it returns once that has ended. */
  call: <Body = Record<string, unknown>>(method: string, path: string, body?: unknown) => Promise<Body>;
  /** All that the index holds; nothing if there is no such index. */
  documents: <Document = StoredDocument>(index?: string) => Promise<Document[]>;
  kill: () => Promise<void>;
  /** After `kill`: starts it again, with its address, key and data. */
  restart: () => Promise<void>;
}

export interface StoredDocument {
  id: string;
  url: string;
  title: string;
  content: string;
  [field: string]: unknown;
}

/** Starts a real, empty Meilisearch that lasts as long as the test. */
export async function startMeili(extraArgs: string[] = []): Promise<Meili> {
  const binary = locateProgram('meilisearch');
  if (!binary) throw new Error('Meilisearch is not installed. Run `npm run setup`, or set MEILISEARCH_BIN.');

  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const key = randomUUID();
  const args = ['--http-addr', address, '--master-key', key, '--no-analytics', ...extraArgs];
  const cwd = tempDir();
  const start = async (): Promise<Running> => {
    const started = startProcess(binary, args, { cwd });
    await started.printed(/Actix runtime found|starting service/);
    return started;
  };
  let server = await start();

  async function request(method: string, path: string, body?: unknown): Promise<Record<string, unknown>> {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    return JSON.parse((await response.text()) || '{}') as Record<string, unknown>;
  }

  async function call<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const answer = await request(method, path, body);
    if (typeof answer.taskUid === 'number') await taskEnded(answer.taskUid);
    return answer as Body;
  }

  async function taskEnded(uid: number): Promise<void> {
    await new Meilisearch({ host: url, apiKey: key }).tasks.waitForTask(uid, { timeout: 0, interval: 10 });
  }

  async function documents<Document>(index = 'pages'): Promise<Document[]> {
    const answer = await request('GET', `/indexes/${index}/documents?limit=1000000`);
    if (answer.code === 'index_not_found') return [];
    if (!Array.isArray(answer.results)) throw new Error(`Could not list ${index}: ${JSON.stringify(answer)}`);
    return answer.results as Document[];
  }

  async function kill(): Promise<void> {
    await server.kill();
  }

  async function restart(): Promise<void> {
    server = await start();
  }

  return { url, key, call, documents, kill, restart };
}
