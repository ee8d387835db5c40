import { Redis } from 'ioredis';
import { locateProgram } from '../../scripts/setup/locate-program.mjs';
import { freePort } from './ports.ts';
import { type Running, startProcess } from './process.ts';
import { tempDir } from './temp.ts';

export interface TestRedis {
  /** With the password, if it has one. */
  url: string;
  /** Runs commands on a connection of their own. */
  use: <Result>(commands: (client: Redis) => Promise<Result>) => Promise<Result>;
  keys: () => Promise<string[]>;
  kill: () => Promise<unknown>;
  /** Starts it again after `kill`, on the same port and with the same files. */
  start: () => Promise<void>;
}

/** Starts a real, empty Redis that lasts as long as the test. */
export async function startRedis({ password = '', persists = false } = {}): Promise<TestRedis> {
  const binary = locateProgram('redis-server');
  if (!binary) throw new Error('Redis is not installed. Run `npm run setup`, or set REDIS_SERVER_BIN.');

  const port = await freePort();
  const cwd = tempDir();
  const storage = ['--save', '', '--appendonly', persists ? 'yes' : 'no', '--appendfsync', 'always'];
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--requirepass', password, ...storage];
  const url = `redis://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`;
  let server: Running;

  const start = async (): Promise<void> => {
    server = startProcess(binary, args, { cwd });
    await server.printed(/Ready to accept connections/);
  };

  async function use<Result>(commands: (client: Redis) => Promise<Result>): Promise<Result> {
    const client = new Redis(url);
    try {
      return await commands(client);
    } finally {
      client.disconnect();
    }
  }

  await start();
  return {
    url,
    use,
    keys: () => use((client) => client.keys('*')),
    kill: () => server.kill(),
    start,
  };
}
