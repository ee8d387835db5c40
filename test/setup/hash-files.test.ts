import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashFiles } from '../../scripts/setup/hash-files.mjs';
import { tempDir } from '../support/temp.ts';

function checkout(): string {
  const root = tempDir();
  mkdirSync(join(root, 'src/deep'), { recursive: true });
  writeFileSync(join(root, 'src/deep/a.ts'), 'one');
  return root;
}

test('equal sources have one hash, wherever and whenever they were written', () => {
  expect(hashFiles(checkout(), ['src'])).toBe(hashFiles(checkout(), ['src']));
});

test.for<[string, (file: string) => void]>([
  ['edited', (file) => writeFileSync(file, 'two')],
  ['renamed', (file) => renameSync(file, `${file}x`)],
  ['removed', (file) => rmSync(file)],
])('the hash changes when a file is %s', ([, change]) => {
  const root = checkout();
  const before = hashFiles(root, ['src']);
  change(join(root, 'src/deep/a.ts'));
  expect(hashFiles(root, ['src'])).not.toBe(before);
});
