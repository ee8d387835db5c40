import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sectionRecordsOf } from '../../src/publish/meili/docsearch/records.ts';
import { pageIdOf, recordsOf } from '../../src/publish/meili/records.ts';
import { documentAt, sentences } from './documents.ts';

test('the parts of any text are well formed, and together are that text', () => {
  const unit = fc.string({ unit: fc.constantFrom('a', ' ', '.', '\n', '好', '𠮷', '😀'), minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(unit, fc.nat(40_000), (text, times) => {
      const document = documentAt('/a', { content: text.repeat(times) });
      const records = recordsOf(document);
      expect(records.map(({ content }) => content).join('') === document.content).toBe(true);
      expect(records.every(({ content }) => content.isWellFormed())).toBe(true);
      expect(new Set(records.map(pageIdOf))).toEqual(new Set([document.id]));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.for([
  [3000, 10],
  [10, 3000],
] as const)('%j lines of content and of secondary text are each in the records once', ([lines, secondaryLines]) => {
  const document = documentAt('/a', { content: sentences(lines), secondary: sentences(secondaryLines) });
  const records = recordsOf(document);
  expect(records.length).toBeGreaterThan(1);
  expect(records.map(({ content }) => content).join('')).toBe(document.content);
  expect(records.map(({ secondary = '' }) => secondary).join('')).toBe(document.secondary);
});

test('section records have secondary text last, at the lowest level, escaped and under no section', () => {
  const records = sectionRecordsOf(documentAt('/a', { content: '# Ovens\nHeat it.', secondary: '<b>Thanks</b>' }));
  expect(records.slice(-2)).toMatchObject([
    { content: 'Heat it.', level: 0, hierarchy_lvl2: 'Ovens' },
    { content: '&lt;b&gt;Thanks&lt;/b&gt;', type: 'content', level: -10, hierarchy_lvl2: null, anchor: null },
  ]);
});

test('a later part knows the section that it starts in', () => {
  const last = recordsOf(documentAt('/a', { content: `# First\n${sentences(3000)}\n# Last\nThe end` })).at(-1)!;
  expect(last.headings).toEqual(['Last']);
  expect(last.sections.map(({ heading, offset }) => [heading, offset])).toEqual([
    ['First', 0],
    ['Last', last.content.indexOf('Last')],
  ]);
});

test('facets become fields, but never one of ours or of Meilisearch, and only so many', () => {
  const many = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`tag${n}`, 'x']));
  const [record] = recordsOf(
    documentAt('/a', { facets: { version: '2', url: 'x', part: 'x', _geo: 'x', 'a.b': 'x', ...many } }),
  );
  expect(record).toMatchObject({ version: '2', url: 'https://docs.example/a', part: 0 });
  expect(Object.keys(record!).filter((name) => /^(_geo|a\.b|tag\d+)$/.test(name))).toEqual(
    Object.keys(many).slice(0, 15),
  );
});

test('a record names the identifiers that its text dwells on, the most frequent first', () => {
  const content = `${'Set MAX_SIZE here. '.repeat(3)}${'Call readFile, then wait. '.repeat(4)}See also write_file.`;
  expect(recordsOf(documentAt('/a', { content }))[0]?.identifiers).toEqual(['readFile', 'MAX_SIZE']);
});
