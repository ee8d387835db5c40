import { chownSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTempDir } from '../../src/runtime/temp-dir.ts';
import { runCli, startCli } from '../support/cli.ts';
import { type Running, startProcess } from '../support/process.ts';
import { hang, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const BUILT = new URL('../../dist/runtime/temp-dir.js', import.meta.url).href;

/** The folder of a process that has adopted these names and was then killed. */
async function abandonIn(root: string, ...adopted: string[]): Promise<string> {
  const program = `
    const dir = (await import('${BUILT}')).createTempDir('check');
    for (const name of process.argv.slice(1)) dir.adopt(name);
    console.log(dir.path);
    setInterval(() => {}, 1000);`;
  const args = ['--input-type=module', '-e', program, ...adopted];
  const owner = startProcess(process.execPath, args, { env: { TMPDIR: root } });
  const [path] = await owner.printed(/.+(?=\n)/);
  await owner.kill('SIGKILL');
  return path;
}

function createIn(root: string): ReturnType<typeof createTempDir> {
  vi.stubEnv('TMPDIR', root);
  const dir = createTempDir('check');
  vi.unstubAllEnvs();
  onTestFinished(() => dir.close());
  return dir;
}

describe.skipIf(process.platform === 'win32')('the sweep', () => {
  test("removes a killed check's folders and browser profile, and keeps those of a live one", async () => {
    const tmp = tempDir();
    const env = { TMPDIR: tmp };
    async function startStalledCheck(): Promise<Running> {
      const site = await serve({ '/': page('Home', { links: ['/slow'] }), '/slow': hang() });
      const running = startCli(['check', site.origin], { env });
      await site.requested(({ path }) => path === '/slow');
      return running;
    }
    const live = await startStalledCheck();
    const kept = readdirSync(tmp);
    await (await startStalledCheck()).kill('SIGKILL');
    expect(readdirSync(tmp).filter((name) => name.includes('profile'))).toHaveLength(2);

    const site = await serve({ '/': page('Home') });
    expect((await runCli([site.origin, '--no-meili', '--render', 'always'], { env })).code).toBe(0);
    expect(readdirSync(tmp)).toEqual(kept);
    await live.kill('SIGTERM');
    expect(readdirSync(tmp)).toEqual([]);
  });

  test('keeps a folder that this process has open, and folders that only look like ours', () => {
    const root = tempDir();
    createIn(root);
    for (const name of ['render-crawl-check-AbC123', 'playwright_chromiumdev_profile-AbC123'])
      mkdirSync(join(root, name));
    const before = readdirSync(root);
    createIn(root).close();
    expect(readdirSync(root)).toEqual(before);
  });

  test('follows no symbolic link and no path out of the temporary directory', async () => {
    const [root, outside, otherRoot] = [tempDir(), tempDir(), tempDir()];
    writeFileSync(join(outside, 'precious'), '');
    const abandoned = await abandonIn(root, 'link', 'link/precious', `../${basename(outside)}`, '.');
    const elsewhere = await abandonIn(otherRoot);
    symlinkSync(outside, join(root, 'link'));
    symlinkSync(outside, join(abandoned, 'link'));
    symlinkSync(elsewhere, join(root, 'render-crawl-check-link'));

    createIn(root).close();
    expect(readdirSync(root).sort()).toEqual(['link', 'render-crawl-check-link']);
    expect(readdirSync(outside)).toEqual(['precious']);
    expect(readdirSync(elsewhere)).toHaveLength(2);
  });

  test.runIf(process.geteuid?.() === 0)("keeps another user's folder", async () => {
    const root = tempDir();
    const abandoned = await abandonIn(root);
    chownSync(abandoned, 65_534, 65_534);
    createIn(root).close();
    expect(existsSync(abandoned)).toBe(true);
  });
});
