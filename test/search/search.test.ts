import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { PageDocument } from '../../src/model/document.ts';
import type { SearchHit } from '../../src/model/search.ts';
import { embeddedTarget } from '../../src/publish/embedded-target.ts';
import { type SearchOptions, search } from '../../src/search/search.ts';
import { connect, destinationOf, documentAt, openStore, publish, SITE, sentences } from '../publish/documents.ts';
import { startMeili } from '../support/meili.ts';
import { freePort } from '../support/ports.ts';
import { tempDir } from '../support/temp.ts';

type Source = Pick<SearchOptions, 'dataDir' | 'meili'>;

async function embedded(documents: PageDocument[]): Promise<Source> {
  const dataDir = tempDir();
  await publish(embeddedTarget(openStore(dataDir)), documents);
  return { dataDir };
}

async function meilisearch(documents: PageDocument[]): Promise<Source> {
  const meili = await startMeili();
  await publish(await connect(meili), documents);
  return { dataDir: tempDir(), meili: destinationOf(meili) };
}

const highlighted = ({ snippet, highlights }: SearchHit): string[] => highlights.map((span) => snippet.slice(...span));

async function pathsFor(source: Source, text: string, options?: Partial<SearchOptions>): Promise<string[]> {
  const { hits } = await search({ ...source, text, ...options });
  return hits.map(({ url }) => url.replace(SITE, ''));
}

describe.each([embedded, meilisearch].map((holding) => ({ engine: holding.name, holding })))(
  '$engine',
  ({ holding }) => {
    test('ranks a title over a heading over the body, up to the limit', async () => {
      const source = await holding([
        documentAt('/body', { content: 'timeouts timeouts timeouts' }),
        documentAt('/heading', { content: `# Timeouts\n${sentences(50)}` }),
        documentAt('/title', { title: 'Timeouts', content: sentences(500) }),
        documentAt('/unrelated'),
      ]);
      expect(await pathsFor(source, 'timeouts')).toEqual(['/title', '/heading', '/body']);
      expect(await pathsFor(source, 'timeouts', { limit: 2 })).toEqual(['/title', '/heading']);
    });

    test('finds prefixes, words without their accents, and CJK words', async () => {
      const source = await holding([
        documentAt('/fr', { content: 'Un Café près de la bibliothèque' }),
        documentAt('/zh', { content: '我们在北京学习' }),
        documentAt('/ko', { content: '한국어 검색 엔진' }),
      ]);
      expect(await pathsFor(source, 'biblio')).toEqual(['/fr']);
      expect(await pathsFor(source, '검색')).toEqual(['/ko']);
      expect((await search({ ...source, text: 'cafe' })).hits.map(highlighted)).toEqual([['Café']]);
      expect((await search({ ...source, text: '北京' })).hits.map((hit) => highlighted(hit).join(''))).toEqual([
        '北京',
      ]);
    });

    test('shows the passage and the section where the words meet, however far down', async () => {
      const content = `# Start\nA zeppelin 😀 alone\n${sentences(5000)}\n# Far Down\nThe <b>zeppelin</b> hangar is here`;
      const { hits } = await search({
        ...(await holding([documentAt('/long', { content })])),
        text: 'zeppelin hangar',
      });
      expect(hits).toMatchObject([
        { snippet: 'The <b>zeppelin</b> hangar is here', section: { heading: 'Far Down', anchor: 'far-down' } },
      ]);
      expect(hits.map(highlighted)).toEqual([['zeppelin', 'hangar']]);
    });

    test('shows the description when only the title matches', async () => {
      const source = await holding([documentAt('/a', { title: 'Zeppelin', description: 'About airships' })]);
      expect((await search({ ...source, text: 'zeppelin' })).hits).toEqual([
        { url: `${SITE}/a`, title: 'Zeppelin', site: SITE, snippet: 'About airships', highlights: [] },
      ]);
    });

    test('keeps to the site that is asked for', async () => {
      const source = await holding(['a "b"', 'A "B"', 'c'].map((site) => documentAt('/x', { site })));
      expect(await pathsFor(source, 'text', { site: 'a "b"' })).toEqual(['a "b"/x']);
    });

    test('takes any text as a query', async () => {
      const source = await holding([documentAt('/a', { content: 'Use --force-prune AND wait' })]);
      for (const text of ['--force-prune', '"force', 'AND', 'force* (wait)\0\ud83d']) {
        expect(await pathsFor(source, text), text).toEqual(['/a']);
      }
      for (const text of ['', ' ', '"', '*']) expect(await pathsFor(source, text), text).toEqual([]);
      await fc.assert(
        fc.asyncProperty(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), async (text) => {
          expect(['', '/a']).toContain((await pathsFor(source, text)).join());
        }),
        { seed: 1, numRuns: 100 },
      );
    });
  },
);

test('the embedded index forgets the words of changed and removed pages', async () => {
  const source = await embedded([documentAt('/a', { content: 'monday' }), documentAt('/b', { content: 'monday' })]);
  await publish(embeddedTarget(openStore(source.dataDir)), [documentAt('/a', { content: 'tuesday' })]);
  expect([await pathsFor(source, 'monday'), await pathsFor(source, 'tuesday')]).toEqual([[], ['/a']]);
});

test('documents of another shape in a shared index are left out', async () => {
  const meili = await startMeili();
  await meili.call('POST', '/indexes/pages/documents', [{ id: 1, content: ['text'], sections: [null], title: 5 }]);
  await publish(await connect(meili), [documentAt('/a')]);
  expect(await pathsFor({ dataDir: tempDir(), meili: destinationOf(meili) }, 'text')).toEqual(['/a']);
});

test('a Meilisearch that is down, refuses or lacks the index is passed over only if it is optional', async () => {
  const source = { ...(await embedded([documentAt('/a')])), text: 'text' };
  const meili = await startMeili();
  for (const server of [{ url: `http://127.0.0.1:${await freePort()}` }, { url: meili.url }, meili]) {
    expect((await search({ ...source, meili: destinationOf(server, true) })).source).toBe('the embedded index');
    await expect(search({ ...source, meili: destinationOf(server) })).rejects.toMatchObject({ code: 'index' });
  }
});

test('with no crawl stored it says so and creates no folder', async () => {
  const dataDir = join(tempDir(), 'none');
  await expect(search({ text: 'a', dataDir })).rejects.toMatchObject({ code: 'usage' });
  expect(existsSync(dataDir)).toBe(false);
});

test('a damaged store is named', async () => {
  const dataDir = tempDir();
  writeFileSync(join(dataDir, 'index.db'), 'not a database '.repeat(100));
  await expect(search({ text: 'a', dataDir })).rejects.toThrow(`The store in ${dataDir} is damaged`);
});
