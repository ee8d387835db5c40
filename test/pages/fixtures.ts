import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, type Page } from '@playwright/test';

export { expect } from '@playwright/test';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

interface Fixtures {
  /** An empty folder that lasts as long as the test. */
  dataDir: string;
  /** Starts the built `serve` on a free port, until the test ends, and returns its origin. */
  serve: (dataDir: string, indexFlags?: string[]) => Promise<string>;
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
      const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
      servers.push(server);
      for await (const line of createInterface(server.stdout)) {
        const origin = /http:\/\/[^/]+/.exec(line)?.[0];
        if (origin) return origin;
      }
      throw new Error('`serve` ended without printing its address.');
    });
    await Promise.all(servers.filter((server) => server.kill('SIGKILL')).map((server) => once(server, 'exit')));
  },
});

/** What axe finds on the page as it stands, one line a fault. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
