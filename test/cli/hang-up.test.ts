import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { startCli } from '../support/cli.ts';
import { startProcess } from '../support/process.ts';
import { hang, page, type Site, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const CRAWL = ['--no-meili', '--render', 'always'];

const stallingSite = (): Promise<Site> => serve({ '/': page('Home', { links: ['/slow'] }), '/slow': hang() });
const stalled = (site: Site): Promise<unknown> => site.requested(({ path }) => path === '/slow');

describe.skipIf(process.platform === 'win32')('SIGHUP', () => {
  test.for([
    ['a crawl', CRAWL],
    ['a check', ['check']],
  ] as const)('ends %s with exit 129 and no temporary files, though nobody reads its output', async ([, args]) => {
    const [site, tmp] = [await stallingSite(), tempDir()];
    const running = startCli([...args, site.origin], { env: { TMPDIR: tmp } });
    await stalled(site);
    const pipes = [running.child.stdout, running.child.stderr];
    await Promise.all(pipes.map((pipe) => once(pipe.destroy(), 'close')));
    expect((await running.kill('SIGHUP')).code).toBe(129);
    expect(readdirSync(tmp)).toEqual([]);
  });

  test('does not cut short a clean-up that is under way', async () => {
    const site = await stallingSite();
    const running = startCli([...CRAWL, site.origin]);
    await stalled(site);
    running.child.kill('SIGTERM');
    await running.printed(/Stopping/);
    expect(await running.kill('SIGHUP')).toMatchObject({ code: 143, stderr: expect.stringContaining('--resume') });
  });

  // util-linux's `script` provides the terminal. The shell passes the signal on, as an interactive one does.
  test.runIf(process.platform === 'linux')('from a terminal that has closed ends a crawl in the same way', async () => {
    const [site, tmp, cwd] = [await stallingSite(), tempDir(), tempDir()];
    const shell = `trap 'kill -HUP $!' HUP; "$NODE" "$MAIN" ${CRAWL.join(' ')} ${site.origin} & wait; wait $!; echo $? > code`;
    const env = { TMPDIR: tmp, SHELL: '/bin/sh', TERM: 'xterm', NODE: process.execPath, MAIN };
    const terminal = startProcess('script', ['-qc', shell, '/dev/null'], { cwd, env });
    await stalled(site);
    await terminal.kill();
    await expect.poll(() => readFileSync(join(cwd, 'code'), 'utf8'), { timeout: 20_000 }).toBe('129\n');
    expect(readdirSync(tmp)).toEqual([]);
  });
});
