import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { lockSites } from '../../src/store/locks.ts';
import { startProcess } from '../support/process.ts';
import { tempDir } from '../support/temp.ts';

function lock(dir: string, ...sites: string[]): { release(): void } {
  const held = lockSites(dir, sites);
  onTestFinished(() => held.release());
  return held;
}

test('a second run on a site is refused until the first lets go', () => {
  const dir = tempDir();
  const first = lock(dir, 'a', 'a');
  expect(() => lock(dir, 'a')).toThrow(expect.objectContaining({ code: 'locked' }));
  first.release();
  expect(() => lock(dir, 'a')).not.toThrow();
});

test('a refused run holds none of its sites, and other sites are free', () => {
  const dir = tempDir();
  lock(dir, 'b');
  expect(() => lock(dir, 'a', 'b')).toThrow(/crawling b/);
  expect(() => lock(dir, 'a')).not.toThrow();
});

test('a lock holds against other processes and dies with its own', async () => {
  const dir = tempDir();
  const root = fileURLToPath(new URL('../..', import.meta.url));
  const contents = `
    import { lockSites } from './locks.ts';
    globalThis.lock = lockSites(process.argv[1], ['a']);
    console.log('locked');
    process.stdin.resume();`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: join(root, 'src/store') },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const holder = startProcess(process.execPath, ['--input-type=module', '-e', outputFiles[0]!.text, dir], {
    cwd: root,
  });
  await holder.printed(/^locked/);

  expect(() => lock(dir, 'a')).toThrow(/Another run/);
  await holder.kill('SIGKILL');
  expect(() => lock(dir, 'a')).not.toThrow();
});
