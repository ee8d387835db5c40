import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HTML_FILES, TEXT_FILES } from '../../src/export/folder/formats.ts';
import { type FolderOptions, writeFolder } from '../../src/export/folder/write-folder.ts';
import { BoxFolder } from '../../src/export/search-box/box-folder.ts';
import type { PageSet } from '../../src/model/article.ts';
import { SITE } from '../support/documents.ts';
import { tempDir } from '../support/temp.ts';
import { filesIn, pageSet } from './pages.ts';

const pagesAt = (...addresses: string[]): PageSet => pageSet(Object.fromEntries(addresses.map((at) => [at, ''])));

/** Returns the warnings. Each file holds its page's URL. */
async function write(folder: string, pages: PageSet, options: Partial<FolderOptions> = {}): Promise<string[]> {
  const warnings: string[] = [];
  const controls = { signal: new AbortController().signal, warn: (message: string) => warnings.push(message) };
  await writeFolder(pages, { folder, format: TEXT_FILES, ...controls, ...options });
  return warnings;
}

test.for([
  ['/', 'index.txt'],
  ['/guide/', 'guide/index.txt'],
  ['/guide/setup.html', 'guide/setup.txt'],
  ['/v1.2/os.path', 'v1.2/os.path.txt'],
  ['/list?page=2&by=name', 'list_page=2_by=name.txt'],
  ['/index.html#/guide/setup', 'guide/setup.txt'],
  ['/app/#!/a?b=c', 'app/a_b=c.txt'],
  ['/caf%C3%A9/a%20b', 'café/a-b.txt'],
  ['/.well-known/a:b', '_well-known/a-b.txt'],
  ['/aux.d/nul', 'aux_.d/nul_.txt'],
  ['/#/../../up', '__/__/up.txt'],
  ['/..%2f..%5cup', '_.-..-up.txt'],
])('%s is written to %s', async ([address = '', path]) => {
  const folder = tempDir();
  await write(folder, pagesAt(address));
  expect(Object.keys(filesIn(folder))).toEqual([path]);
});

test('several origins get a folder each', async () => {
  const folder = tempDir();
  await write(folder, pagesAt('http://a.test:81/', 'https://b.test/x'));
  expect(Object.keys(filesIn(folder))).toEqual(['a.test-81/index.txt', 'b.test/x.txt']);
});

test('any URLs get files of their own inside the folder, on any file system, and the same ones next time', async () => {
  const pieces = 'a A / / .. . %2e %2f %5c ? #/ .txt .html index CON é e%CC%81 ß SS : * %00 %ff ~1'.split(' ');
  const address = fc
    .array(fc.constantFrom(...pieces, '語'.repeat(120)), { maxLength: 7 })
    .map((parts) => `${SITE}/${parts.join('')}`);
  await fc.assert(
    fc.asyncProperty(fc.array(address, { maxLength: 25, size: 'max' }), async (addresses) => {
      const [parent, pages] = [tempDir(), pagesAt(...addresses)];
      const folder = join(parent, 'out');
      expect(await write(folder, pages)).toEqual([]);
      const files = filesIn(folder);
      expect(
        Object.values(files)
          .map((text) => text.trim())
          .sort(),
      ).toEqual(pages.urls);
      expect(fs.readdirSync(parent)).toEqual(['out']);

      const paths = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
      expect(new Set(paths.map((path) => path.normalize('NFD').toUpperCase())).size).toBe(paths.length);
      for (const path of Object.keys(files)) expect(path).not.toMatch(/[<>:"\\|?*~]|\.\/|(^|\/)con[./]|.{200}/i);
      await write(folder, pages);
      expect(filesIn(folder)).toEqual(files);
    }),
    { numRuns: 40 },
  );
});

test("files of removed pages go with their folders, and the user's stay", async () => {
  const folder = tempDir();
  await write(folder, pagesAt('/a', '/old/deep/b', '/shared/c'));
  fs.writeFileSync(join(folder, 'shared', 'notes.txt'), 'mine');
  fs.utimesSync(join(folder, 'a.txt'), 1, 1);

  await write(folder, pagesAt('/a'));
  expect(Object.keys(filesIn(folder))).toEqual(['a.txt', 'shared/notes.txt']);
  expect(fs.existsSync(join(folder, 'old'))).toBe(false);
  expect(fs.statSync(join(folder, 'a.txt')).mtimeMs).toBe(1000);
});

test("a page gives way to the user's file of its name, in any case", async () => {
  const folder = tempDir();
  fs.writeFileSync(join(folder, 'README.txt'), 'mine');
  expect(await write(folder, pagesAt('/readme'))).toEqual([expect.stringContaining('README.txt')]);
  expect(Object.values(filesIn(folder))).toEqual(['mine', `${SITE}/readme\n`]);
});

test('neither a link nor an edited list leads out of the folder', async () => {
  const parent = tempDir();
  const [folder, outside] = [join(parent, 'out'), join(parent, 'outside')];
  await write(folder, pagesAt('/docs/a', '/docs/b'));
  fs.renameSync(join(folder, 'docs'), outside);
  fs.symlinkSync(outside, join(folder, 'docs'), 'junction');
  fs.appendFileSync(join(folder, '.render-crawl-txt'), `../outside/a.txt\n${join(outside, 'b.txt')}\n`);
  const before = filesIn(outside);

  expect(await write(folder, pagesAt('/docs/c'))).toEqual([expect.stringContaining('docs')]);
  expect(filesIn(outside)).toEqual(before);
  expect(Object.keys(filesIn(folder))).toEqual(['docs_/c.txt']);
});

test('an export that was stopped leaves no file that the next would not remove', async () => {
  const [folder, stop] = [tempDir(), new AbortController()];
  const format = { extension: 'txt', render: () => (stop.abort(new Error('stopped')), 'text') };
  await expect(write(folder, pagesAt('/a', '/b'), { format, signal: stop.signal })).rejects.toThrow('stopped');
  expect(Object.keys(filesIn(folder))).toEqual(['a.txt']);
  await write(folder, pagesAt('/b'));
  expect(Object.keys(filesIn(folder))).toEqual(['b.txt']);
});

test('two formats share a folder, and HTML files link to each other', async () => {
  const folder = tempDir();
  const pages = pageSet(
    { '/x/a': `<p><a href="${SITE}/b#c">B</a></p>`, '/b': '<h2 id="c">C</h2>' },
    { title: '</title>' },
  );
  await write(folder, pages, { format: HTML_FILES });
  await write(folder, pagesAt('/b'));
  const files = filesIn(folder);
  expect(Object.keys(files)).toEqual(['b.html', 'b.txt', 'x/a.html']);
  expect(files['x/a.html']).toMatch(/<title>&lt;\/title&gt;<\/title>.*href="..\/b.html#c"/s);
});

test('a file in place of the folder is named', async () => {
  const file = join(tempDir(), 'file');
  fs.writeFileSync(file, '');
  await expect(write(file, pagesAt('/'))).rejects.toThrow(`Cannot write ${file}`);
  expect(() => new BoxFolder(file)).toThrow(`Cannot write ${file}`);
});
