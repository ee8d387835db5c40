import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { documentAt, openStore, SITE } from '../publish/documents.ts';
import { tempDir } from '../support/temp.ts';

test('a document comes back as it was put, after reopening too', () => {
  const dir = tempDir();
  const document = documentAt('/a', {
    content: "# It's\n'); DROP TABLE documents; 😀",
    secondary: 'Thanks',
    facets: { version: '1' },
  });
  const store = openStore(dir);
  store.put(document);
  store.close();
  expect(openStore(dir).document(document.id)).toEqual(document);
  expect(openStore(dir).document('unknown')).toBeUndefined();
});

test('once the store is closed, a copy of its one file is whole', () => {
  const [dir, copy, document] = [tempDir(), tempDir(), documentAt('/a')];
  const store = openStore(dir);
  store.put(document);
  store.close();
  cpSync(join(dir, 'index.db'), join(copy, 'index.db'));
  expect(openStore(copy).document(document.id)).toEqual(document);
});

test('text after a NUL is not lost', () => {
  const store = openStore(tempDir());
  const document = documentAt('/a', { content: 'before\0after' });
  store.put(document);
  expect(store.document(document.id)?.content).toBe('before after');
});

test('documents come by URL, from the sites asked for', () => {
  const store = openStore(tempDir());
  const [a, b, other] = [documentAt('/a'), documentAt('/b'), documentAt('/a', { site: 'other' })];
  for (const document of [b, other, a]) store.put(document);
  expect([[...store.documents()], [...store.documents([SITE])], [...store.documents([])]]).toEqual([
    [a, b, other],
    [a, b],
    [],
  ]);
});
