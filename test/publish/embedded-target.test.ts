import { expect, test, vi } from 'vitest';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import { asStoreError } from '../../src/store/store-error.ts';
import { tempDir } from '../support/temp.ts';
import { documentAt, openStore, publish, sentences } from './documents.ts';

const [a, b] = [documentAt('/a'), documentAt('/b')];

test('keeps one site in step and leaves another alone', async () => {
  const store = openStore(tempDir());
  const other = documentAt('/a', { site: 'https://other.example' });
  const edited = documentAt('/a', { content: 'edited' });
  await publish(embeddedTarget(store), [a, b, other], { sites: [a.site, other.site] });
  await publish(embeddedTarget(store), [edited]);
  expect([...store.documents()]).toEqual([edited, other]);
});

test('runs what goes alongside even for an empty plan', async () => {
  const alongside = vi.fn<() => void>();
  await publish(embeddedTarget(openStore(tempDir())), [], { alongside });
  expect(alongside).toHaveBeenCalledOnce();
});

test('changes nothing if what goes alongside fails', async () => {
  const store = openStore(tempDir());
  await publish(embeddedTarget(store), [a]);
  const alongside = (): never => {
    throw new Error('no');
  };
  await expect(publish(embeddedTarget(store), [b], { alongside })).rejects.toThrow('no');
  expect([...store.documents()]).toEqual([a]);
});

test('changes nothing on a full disk, and the error says that it is full', async () => {
  const dir = tempDir();
  const store = openStore(dir);
  await publish(embeddedTarget(store), [a]);
  store.db.exec('PRAGMA max_page_count = 1');
  const error = await publish(embeddedTarget(store), [b, documentAt('/long', { content: sentences(50_000) })]).catch(
    (thrown: unknown) => asStoreError(thrown, dir),
  );
  expect(error).toMatchObject({ code: 'store', message: expect.stringContaining(`${dir} is full`) });
  expect([...store.documents()]).toEqual([a]);
});
