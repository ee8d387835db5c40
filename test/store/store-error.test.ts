import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { asStoreError } from '../../src/store/store-error.ts';
import { tempDir } from '../support/temp.ts';

function errorOf(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

test.each(['file', 'file/below'])('a data directory at %s is named as unwritable', (path) => {
  const parent = tempDir();
  writeFileSync(join(parent, 'file'), '');
  const dir = join(parent, path);
  const error = errorOf(() => openPublishedStore(dir));
  expect(asStoreError(error, dir)).toMatchObject({
    code: 'store',
    message: expect.stringContaining(`Cannot write to ${dir}.`),
  });
});

test("a path that only starts with the data directory's name is not blamed on it", () => {
  const dir = join(tempDir(), 'data');
  writeFileSync(`${dir}-export`, '');
  const error = errorOf(() => readFileSync(join(`${dir}-export`, 'below')));
  expect(asStoreError(error, dir)).toBe(error);
});

test('errors about anything else come back unchanged', () => {
  const file = join(tempDir(), 'file');
  writeFileSync(file, '');
  for (const error of [errorOf(() => readFileSync(join(file, 'below'))), new TypeError('a bug'), 'stopped']) {
    expect(asStoreError(error, tempDir())).toBe(error);
  }
});
