import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type RequestListener, type Server } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { locateProgram } from '../../scripts/setup/locate-program.mjs';
import { SHORT_LIVED } from '../support/node-flags.ts';
import { freePort, listen } from '../support/ports.ts';

export { expect };

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

interface Fixtures {
  /** An empty folder that lasts as long as the test. */
  dataDir: string;
  /** Starts the built `serve` on a free port, until the test ends, and returns its origin. */
  serve: (dataDir: string, indexFlags?: string[]) => Promise<string>;
  /** Starts an empty Meilisearch, until the test ends, and returns the flags that name it. */
  startMeili: () => Promise<string[]>;
  /** Serves a site on loopback, until the test ends, and returns its origin. */
  serveSite: (listener: RequestListener) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async dataDir({}, use) {
    const dir = await mkdtemp(join(tmpdir(), 'render-crawl-test-'));
    await use(dir);
    await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  },
  // oxlint-disable-next-line no-unused-vars -- Naming `dataDir` makes that folder outlast the servers.
  async serve({ dataDir: _ }, use) {
    const servers: ChildProcess[] = [];
    await use(async (dataDir, indexFlags = ['--no-meili']) => {
      const args = [MAIN, 'serve', '--port', '0', '--log-level', 'warn', '--data-dir', dataDir, ...indexFlags];
      const server = spawn(process.execPath, [...SHORT_LIVED, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
      servers.push(server);
      for await (const line of createInterface(server.stdout)) {
        const origin = /http:\/\/[^/]+/.exec(line)?.[0];
        if (origin) return origin;
      }
      throw new Error('`serve` ended without printing its address.');
    });
    await Promise.all(servers.filter((server) => server.kill('SIGKILL')).map((server) => once(server, 'exit')));
  },
  async startMeili({ dataDir }, use) {
    const servers: ChildProcess[] = [];
    await use(async () => {
      const [address, key] = [`127.0.0.1:${await freePort()}`, randomUUID()];
      const args = ['--http-addr', address, '--master-key', key, '--no-analytics'];
      const server = spawn(locateProgram('meilisearch') ?? 'meilisearch', args, { cwd: dataDir, stdio: 'ignore' });
      servers.push(server);
      await expect
        .poll(
          () =>
            fetch(`http://${address}/health`).then(
              ({ ok }) => ok,
              () => false,
            ),
          { timeout: 60_000 },
        )
        .toBe(true);
      return ['--meili-url', `http://${address}`, '--meili-key', key];
    });
    await Promise.all(servers.filter((server) => server.kill('SIGKILL')).map((server) => once(server, 'exit')));
  },
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async serveSite({}, use) {
    const servers: Server[] = [];
    await use(async (listener) => {
      servers.push(createServer(listener));
      return `http://127.0.0.1:${await listen(servers.at(-1)!)}`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});

/** Runs the built command, and returns what it has printed. */
export async function renderCrawl(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, [...SHORT_LIVED, MAIN, ...args])).stdout;
}

/** What axe finds on the page as it stands, one line a fault. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  // The other mode opens a second page for each look, which only frames of other origins need.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
