import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareDataDir } from '../../src/store/data-dir.ts';
import { tempDir } from '../support/temp.ts';

const modeOf = (path: string): number => statSync(path).mode & 0o777;

test('a new data directory is private and ignores itself in git', () => {
  const dir = join(tempDir(), 'state', 'crawl');
  prepareDataDir(dir);
  expect([modeOf(dir), readFileSync(join(dir, '.gitignore'), 'utf8')]).toEqual([0o700, '*\n']);
});

test("a folder with somebody's files stays as it is", () => {
  const dir = tempDir();
  chmodSync(dir, 0o755);
  writeFileSync(join(dir, 'notes.txt'), '');
  prepareDataDir(dir);
  expect([modeOf(dir), readdirSync(dir)]).toEqual([0o755, ['notes.txt']]);
});
