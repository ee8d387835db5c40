import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLOCK_END } from '../../src/model/article.ts';
import type { PageContent } from '../../src/model/page-content.ts';
import { packReading, unpackReading } from '../../src/store/packed-reading.ts';
import { prose } from '../support/prose.ts';

function readingOf(texts: string[], html: string): PageContent {
  const flags = { asksForPassword: false, showsOtherThanText: false, hasErrorOverlay: false };
  const blocks = texts.map((text) => ({ text }));
  return { title: '', description: '', lang: '', facets: {}, robots: [], blocks, article: { html }, ...flags };
}

test('a reading comes back as it was, whether or not its article has the text of its blocks', () => {
  const piece = fc.constantFrom('a', '0', ' ', '\n', '<', '>', '<p>', '&', '&amp;', '&lt;', BLOCK_END);
  const text = fc.string({ unit: piece, maxLength: 4 });
  const property = fc.property(fc.array(text), fc.array(text), (texts, others) => {
    const reading = readingOf(texts, texts.map((own, index) => others[index] ?? own).join(BLOCK_END));
    expect(unpackReading(packReading(reading))).toEqual(reading);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the text of a long page is stored once', () => {
  const texts = Array.from({ length: 200 }, (_, index) => prose(String(index)));
  const html = texts.map((text) => `<p>${text}${BLOCK_END}</p>`).join('');
  expect(packReading(readingOf(texts, html)).length).toBeLessThan(1.05 * packReading(readingOf([], html)).length);
});
