import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { matchesLockfile } from '../../scripts/setup/dependencies.mjs';
import { tempDir } from '../support/temp.ts';

function project(installed: Record<string, string>): string {
  const root = tempDir();
  const write = (path: string, value: unknown): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), JSON.stringify(value));
  };
  write('package-lock.json', {
    packages: {
      '': { version: '0.1.0' },
      'node_modules/needed': { version: '1.0.0' },
      'node_modules/for-another-platform': { version: '1.0.0', optional: true },
    },
  });
  write('node_modules/.package-lock.json', {});
  for (const [name, version] of Object.entries(installed)) write(`node_modules/${name}/package.json`, { version });
  return root;
}

test('an install without the optional packages is left alone', () => {
  expect(matchesLockfile(project({ needed: '1.0.0' }))).toBe(true);
});

test('a missing package calls for an install', () => {
  expect(matchesLockfile(project({}))).toBe(false);
});

test('so does a package of another version', () => {
  expect(matchesLockfile(project({ needed: '0.9.0' }))).toBe(false);
});

test('so does an install that was cut short', () => {
  const root = project({ needed: '1.0.0' });
  rmSync(join(root, 'node_modules/.package-lock.json'));
  expect(matchesLockfile(root)).toBe(false);
});
