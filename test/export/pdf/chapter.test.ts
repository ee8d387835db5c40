import { expect, test } from 'vitest';
import { setChapter } from '../../../src/export/pdf/chapter.ts';
import { SITE } from '../../support/documents.ts';
import { pageSet } from './books.ts';

test.for([
  ['a heading that repeats it', '<h2>2. Rye</h2><h3>A</h3>', 'h1 Rye,h2 A'],
  ['that heading after another', '<h1>Bread</h1><h2>Rye</h2><p>Text</p>', 'h1 Rye,h2 Bread'],
  ['other top headings', '<h1>A</h1><h2>B</h2><h1>C</h1>', 'h1 Rye,h2 A,h3 B,h2 C'],
  ['no heading', '<p>Text</p>', 'h1 Rye'],
])('a chapter has its title once, with %s', async ([, article, expected]) => {
  const { html } = await setChapter(
    pageSet({ '/': { html: article } }).page(`${SITE}/`),
    { text: 'Rye', place: { chapter: 0, anchor: '' } },
    { placeOf: () => undefined, picture: async () => undefined },
  );
  expect(Array.from(html.matchAll(/<(h\d)[^>]*>([^<]*)/g), ([, tag, text]) => `${tag} ${text}`).join()).toBe(expected);
});
