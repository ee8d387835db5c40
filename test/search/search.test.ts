import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { PageDocument } from '../../src/model/document.ts';
import type { SearchHit } from '../../src/model/search.ts';
import type { SearchHints } from '../../src/model/search-hints.ts';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import { describeIndex, type SearchRequest, search } from '../../src/search/search.ts';
import { connect, destinationOf, documentAt, openStore, publish, SITE, sentences } from '../publish/documents.ts';
import { startMeili } from '../support/meili.ts';
import { freePort } from '../support/ports.ts';
import { tempDir } from '../support/temp.ts';

type Source = Pick<SearchRequest, 'dataDir' | 'meili'>;

type Hints = Record<string, SearchHints>;

async function embedded(documents: PageDocument[], hints?: Hints): Promise<Source> {
  const dataDir = tempDir();
  await publish(embeddedTarget(openStore(dataDir)), documents, { hints });
  return { dataDir };
}

async function meilisearch(documents: PageDocument[], hints?: Hints): Promise<Source> {
  const meili = await startMeili();
  await publish(await connect(meili), documents, { hints });
  return { dataDir: tempDir(), meili: destinationOf(meili) };
}

const highlighted = ({ snippet, highlights }: SearchHit): string[] => highlights.map((span) => snippet.slice(...span));

async function pathsFor(source: Source, text: string, options?: Partial<SearchRequest>): Promise<string[]> {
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

    test('ranks secondary text last, and shows it only where it says more than the page', async () => {
      const source = await holding([
        documentAt('/comment', { content: '# Ovens\nHeat it.', secondary: 'Thanks\nTimeouts, timeouts, timeouts!' }),
        documentAt('/body', { content: `${sentences(50)}\nOn timeouts`, secondary: 'More timeouts' }),
        documentAt('/unrelated', { secondary: 'Nothing' }),
      ]);
      const { hits, total } = await search({ ...source, text: 'timeouts' });
      expect(total).toBe(2);
      expect(hits).toMatchObject([
        { url: `${SITE}/body`, snippet: 'On timeouts' },
        { url: `${SITE}/comment`, snippet: 'Timeouts, timeouts, timeouts!' },
      ]);
      expect(hits[1]?.section).toBeUndefined();
      expect((await search({ ...source, text: 'thonks' })).hits.map(highlighted)).toEqual([['Thanks']]);
      expect(await pathsFor(source, 'ovens thanks', { lang: 'en' })).toEqual(['/comment']);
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

    test('finds and marks words whose accents or vowel signs are characters of their own', async () => {
      const words = { محمد: 'مُحَمَّد', שלום: 'שָׁלוֹם', eleve: 'élève'.normalize('NFD'), カタカナ: 'ｶﾀｶﾅ' };
      const source = await holding(Object.values(words).map((word, n) => documentAt(`/${n}`, { content: word })));
      for (const [text, word] of Object.entries(words)) {
        expect((await search({ ...source, text })).hits.map(highlighted), text).toEqual([[word]]);
      }
    });

    test('ranks the page that dwells on an identifier over one that lists it', async () => {
      const source = await holding([
        documentAt('/index', { content: `lru_cache\n${sentences(50)}` }),
        documentAt('/manual', { content: `${sentences(50)}\n${'Wrap it in lru_cache. '.repeat(4)}` }),
      ]);
      expect(await pathsFor(source, 'lru_cache')).toEqual(['/manual', '/index']);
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
        {
          url: `${SITE}/a`,
          title: 'Zeppelin',
          titleHighlights: [[0, 8]],
          site: SITE,
          snippet: 'About airships',
          highlights: [],
          otherSections: [],
        },
      ]);
    });

    test('a snippet stays within its section, and a page that its title describes best is shown from the top', async () => {
      const content = 'Few jobs a second\n# Tenants\n# Groups\nEach has limits\n# Next\nMore';
      const source = await holding([documentAt('/a', { title: 'Rate limits', description: '', content })]);
      const shown = async (text: string): Promise<unknown[]> =>
        (await search({ ...source, text })).hits.flatMap(({ section, snippet }) => [section?.anchor, snippet]);
      expect(await shown('rate limits')).toEqual([undefined, 'Few jobs a second']);
      expect(await shown('limits')).toEqual(['groups', 'Each has limits']);
      expect(await shown('tenants')).toEqual(['tenants', 'Groups Each has limits']);
    });

    test.for([
      ['How do I retry a job?', 'how do I'],
      ['Wie kann ich einen Job retry', 'wie kann ich einen'],
    ])('answers "%s" with the page that it is about, though a long one holds every word', async ([text, filler]) => {
      const source = await holding([
        documentAt('/long', { content: `${filler} a retry job`.split(' ').join(`\n${sentences(20)}\n`) }),
        documentAt('/retry', { title: 'Retry each job', content: 'Once more' }),
        documentAt('/other', { content: filler }),
      ]);
      expect(await pathsFor(source, text!)).toEqual(['/retry', '/long']);
    });

    test('finds the page for a sentence of which it lacks a word, but not for a name', async () => {
      const source = await holding([
        documentAt('/csv', { title: 'CSV files', content: 'Reading tables' }),
        documentAt('/other', { content: 'quickly' }),
      ]);
      expect(await pathsFor(source, 'quickly read csv files')).toEqual(['/csv']);
      expect(await pathsFor(source, 'quickly_read_csv_files')).not.toContain('/csv');
    });

    test('ranks the page that defines a name first, and opens the section that it heads', async () => {
      const mentions = `# Changes to sys.path and others\n${'See sys.path for it.\n'.repeat(20)}`;
      const source = await holding([
        ...Array.from({ length: 12 }, (_, number) => documentAt(`/${number}`, { content: mentions })),
        documentAt('/sys', {
          title: 'System',
          content: `# sys.meta_path\nBefore sys.path\n# sys.path\nA list\n${sentences(900)}`,
        }),
        documentAt('/reply', { title: 'Reply', content: '# .sent\nTrue after reply.send()\n# .send(data)\nAnswers' }),
      ]);
      for (const [text, path, heading] of [
        ['sys.path', '/sys', 'sys.path'],
        ['reply.send', '/reply', '.send(data)'],
      ] as const) {
        expect((await search({ ...source, text })).hits[0]).toMatchObject({ url: SITE + path, section: { heading } });
      }
    });

    test('names every matching operation of a one-page reference, in whichever record it lies', async () => {
      const operations = Array.from({ length: 30 }, (_, number) => `# Zone ${number}\n${sentences(400)}`);
      const source = await holding([documentAt('/api', { content: operations.join('\n') })]);
      const [hit, ...others] = (await search({ ...source, text: 'zone' })).hits;
      expect(others).toEqual([]);
      expect(new Set([hit!.section!, ...hit!.otherSections].map(({ anchor }) => anchor)).size).toBe(30);
    });

    test('finds Khmer, Burmese and Lao words in mid-sentence', async () => {
      const texts = { សាលារៀន: 'ខ្ញុំទៅសាលារៀនរាល់ថ្ងៃ។', ကျောင်း: 'ကျွန်တော်နေ့တိုင်းကျောင်းသွားတယ်။', ໂຮງຮຽນ: 'ຂ້ອຍໄປໂຮງຮຽນທຸກມື້' };
      const source = await holding(Object.values(texts).map((content, at) => documentAt(`/${at}`, { content })));
      for (const [at, word] of Object.keys(texts).entries())
        expect(await pathsFor(source, word), word).toEqual([`/${at}`]);
    });

    test('addresses that differ in case, or only at a long end, are two pages', async () => {
      const paths = ['/Request', '/request', `/${'a'.repeat(500)}1`, `/${'a'.repeat(500)}2`];
      const source = await holding(paths.map((path) => documentAt(path, { content: 'fetch' })));
      expect((await pathsFor(source, 'fetch')).sort()).toEqual(paths.sort());
    });

    test('shows one of many editions: the current one that matches, in the language of the visitor', async () => {
      const editions = Array.from({ length: 60 }, (_, age) =>
        ['en', 'de'].map((lang) => ({ age, lang, path: `/${lang}/${age}` })),
      )
        .flat()
        .reverse();
      const source = await holding(
        [
          ...editions.map(({ path, lang, age }) =>
            documentAt(path, {
              title: 'Hooks',
              lang,
              content: age > 6 ? 'legacy' : 'new',
              facets: { version: `v${age}` },
            }),
          ),
          documentAt('/routes', { content: 'takes hooks' }),
        ],
        Object.fromEntries(
          editions.map(({ path, age }) => [
            path,
            { edition: { group: 'g', version: `v${age}`, age, isDefault: path === '/en/0' } },
          ]),
        ),
      );
      const { hits, total } = await search({ ...source, text: 'hooks' });
      expect([hits.map(({ url }) => url), total]).toEqual([[`${SITE}/en/0`, `${SITE}/routes`], 2]);
      expect(hits[0]?.editions).toHaveLength(120);
      expect(hits[0]?.editions?.[2]).toEqual({ url: `${SITE}/de/1`, lang: 'de', version: 'v1' });
      expect(await pathsFor(source, 'hooks', { preferLang: 'de-AT' })).toEqual(['/de/0', '/routes']);
      expect(await pathsFor(source, 'hooks', { version: 'v3', lang: 'en' })).toEqual(['/en/3']);
      expect(await pathsFor(source, 'legacy', { preferLang: 'en' })).toEqual([
        expect.stringMatching(/^\/en\/(?:[7-9]|\d\d)$/),
      ]);
    });

    test('a page that repeats others is a hit only by its title, or where no other is', async () => {
      const source = await holding(
        [
          documentAt('/all', { title: 'Everything', content: '# Streams\nand a preface' }),
          documentAt('/streams', { content: 'streams, everything' }),
        ],
        { '/all': { repeatsOthers: true } },
      );
      expect(await pathsFor(source, 'streams')).toEqual(['/streams']);
      expect(await pathsFor(source, 'preface')).toEqual(['/all']);
      expect(await pathsFor(source, 'everything')).toEqual(['/all', '/streams']);
    });

    test('goes by the text of links to a page, and by its boost however many pages match', async () => {
      const many = Array.from({ length: 150 }, (_, number) =>
        documentAt(`/${number}`, { title: 'Common', content: 'pricing' }),
      );
      const source = await holding([...many, documentAt('/plans'), documentAt('/api', { content: 'common' })], {
        '/plans': { linkTexts: ['Pricing'], linkCounts: [4] },
        '/api': { boost: 10 },
      });
      expect(await pathsFor(source, 'pricing', { limit: 1 })).toEqual(['/plans']);
      expect(await pathsFor(source, 'common', { limit: 1 })).toEqual(['/api']);
    });

    test('keeps to the site that is asked for', async () => {
      const source = await holding(['a "b"', 'A "B"', 'c'].map((site) => documentAt('/x', { site })));
      expect(await pathsFor(source, 'text', { site: 'a "b"' })).toEqual(['a "b"/x']);
      expect(await pathsFor(source, 'text', { version: '1' })).toEqual([]);
    });

    test('forgives a typo, and marks the word that was meant', async () => {
      const source = await holding([
        documentAt('/en', { content: 'The zeppelin hangar' }),
        documentAt('/ru', { content: 'Большая библиотека' }),
      ]);
      for (const text of ['zepelin', 'zeppellin', 'zeppalin', 'zeppeiln', 'zeppali']) {
        expect((await search({ ...source, text })).hits.map(highlighted), text).toEqual([['zeppelin']]);
      }
      expect(await pathsFor(source, 'zepelin hangar')).toEqual(['/en']);
      expect(await pathsFor(source, 'библеотека')).toEqual(['/ru']);
      expect(await pathsFor(source, 'zapalin')).toEqual([]);
    });

    test('names the section whose heading matches, and the others that hold all the words', async () => {
      const content = '# Intro\nA rate limit applies\n# Rate Limit\nTen a second\n# Rates\nCheap';
      const { hits } = await search({ ...(await holding([documentAt('/a', { content })])), text: 'rate limit' });
      expect(hits).toMatchObject([
        {
          section: {
            anchor: 'rate-limit',
            highlights: [
              [0, 4],
              [5, 10],
            ],
          },
          snippet: expect.stringMatching(/^Ten a second/),
          otherSections: [{ anchor: 'intro' }],
        },
      ]);
    });

    test('filters by language and version, offers their values, and pages through every hit once', async () => {
      const documents = Array.from({ length: 25 }, (_, number) =>
        documentAt(`/${number}`, {
          ...(number % 4 === 0 && { title: 'Text' }),
          lang: number < 5 ? 'de' : 'en',
          facets: number < 20 ? { version: number % 2 === 0 ? '9.0' : '10.0' } : {},
        }),
      );
      const source = await holding(documents);
      expect((await describeIndex(source)).filters).toEqual({
        site: [SITE],
        lang: ['de', 'en'],
        version: ['9.0', '10.0'],
      });
      expect((await pathsFor(source, 'text', { lang: 'de', version: '10.0' })).sort()).toEqual(['/1', '/3']);
      expect(await pathsFor(source, 'text', { version: '" OR 1' })).toEqual([]);

      const pages = await Promise.all([1, 2, 3, 4].map((page) => search({ ...source, text: 'text', page })));
      expect(pages.map(({ hits, total }) => `${hits.length} of ${total}`)).toEqual([
        '10 of 25',
        '10 of 25',
        '5 of 25',
        '0 of 25',
      ]);
      expect(new Set(pages.flatMap(({ hits }) => hits.map(({ url }) => url))).size).toBe(25);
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

test.for([
  ['strasse', 'Die Straße', ['Straße']],
  ['lodz', 'Do Łódź', ['Łódź']],
  ['Café', 'Un cafe\u0301 noir', ['cafe\u0301']],
  ['οδος', 'Η ΟΔΌΣ', ['ΟΔΌΣ']],
  ['api', 'ＡＰＩ and rapid', ['ＡＰＩ']],
  ['検索', '全文検索エンジン', ['検索']],
  ['python', '用Python写', ['Python']],
  ['学习北京', '我们在北京学习', ['北京', '学习']],
  ['हिन्दी', 'यह हिन्दी है', ['हिन्दी']],
  ['a list', 'A long and short listing', ['A', 'listing']],
  ['conf fi', 'Configuration files', ['Configuration', 'files']],
  ['timezone', 'Time zones', ['Time', 'zones']],
  ['add bulk', 'Call queue.addBulk()', ['addBulk']],
  ['xeppelin', 'A zeppelin', ['zeppelin']],
] as const)('the embedded index finds %s in %s', async ([text, content, marked]) => {
  const { hits } = await search({ ...(await embedded([documentAt('/a', { content })])), text });
  expect(hits.map(highlighted)).toEqual([marked]);
});

test('the embedded index corrects only a word that no page holds, and says so', async () => {
  const source = await embedded([documentAt('/form', { content: 'form' }), documentAt('/fork', { content: 'fork' })]);
  expect(await search({ ...source, text: 'form' })).toMatchObject({ total: 1, corrections: [] });
  expect(await search({ ...source, text: 'forx' })).toMatchObject({ total: 2, corrections: ['fork', 'form'] });
});

test('in a large embedded index the count stops, and titles, prefixes and filters still work', async () => {
  const many = Array.from({ length: 5000 }, (_, number) => documentAt(`/${number}`, { content: 'common text' }));
  const source = await embedded([
    ...many,
    documentAt('/title', { title: 'Common' }),
    documentAt('/rare', { lang: 'de', content: 'common zeppelin' }),
  ]);
  expect((await search({ ...source, text: 'common' })).total).toBe(1000);
  expect(await pathsFor(source, 'common', { limit: 1 })).toEqual(['/title']);
  expect(await pathsFor(source, 'common', { lang: 'de' })).toEqual(['/rare']);
  for (const text of ['common zep', 'zeppelin co']) expect(await pathsFor(source, text), text).toEqual(['/rare']);
});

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

test('in the embedded index, scattered prefixes in the content rank above a phrase in secondary text', async () => {
  const source = await embedded([
    documentAt('/comment', { secondary: 'slow start' }),
    documentAt('/body', { content: `starting\n${sentences(50)}\nslowly` }),
  ]);
  expect(await pathsFor(source, 'slow start')).toEqual(['/body', '/comment']);
});
