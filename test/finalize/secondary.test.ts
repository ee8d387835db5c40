import { expect, test } from 'vitest';
import { sha256 } from '../../src/runtime/sha256.ts';
import { flatDocument } from '../../src/store/flat-document.ts';
import { SITE } from '../support/documents.ts';
import { page } from '../support/pages.ts';
import { finalized, readingOf } from './finalized.ts';

const KEY = `${SITE}/a`;
const POST = page('Bread', {
  body: `<p>Knead it.</p><img src="/loaf.png" alt="Loaf"><p>Also: cakes</p><h2 id="bake">Bake</h2><p>For an hour.</p>
    <h2 id="talk">Also: comments</h2><img src="/ann.png" alt="Ann"><p>Also: thanks</p><pre>Also: code</pre>`,
});
const isAlso = (text: string): boolean => text.startsWith('Also');

test('secondary blocks leave the content, the headings and the sections for a field of their own', () => {
  const final = finalized({ '/a': readingOf(POST, isAlso) });
  expect(flatDocument(final.documentOf(KEY))).toMatchObject({
    content: 'Bread\nKnead it.\nBake\nFor an hour.',
    secondary: 'Also: cakes\nAlso: comments\nAlso: thanks\nAlso: code',
    headings: ['Bread', 'Bake'],
    sections: [{ offset: 0 }, { anchor: 'bake', offset: 16 }],
  });
  expect(final.textOf(KEY)).toBe(finalized({ '/a': readingOf(POST) }).documentOf(KEY).content);
});

test('they leave the article, with the pictures and the code among them', () => {
  const { html } = finalized({ '/a': readingOf(POST, isAlso) }).articleOf(KEY);
  expect(html).toMatch(/Knead it.*loaf\.png.*Bake.*For an hour/s);
  expect(html).not.toMatch(/Also|ann\.png|<h2 id="talk"/);
});

test('a page with nothing but secondary blocks has them as its content', () => {
  const [all, none] = [finalized({ '/a': readingOf(POST, () => true) }), finalized({ '/a': readingOf(POST) })];
  expect(all.documentOf(KEY)).toEqual(none.documentOf(KEY));
  expect(all.articleOf(KEY)).toEqual(none.articleOf(KEY));
});

test('a page without secondary text has the hash of format 1, and no such field', () => {
  const document = finalized({ '/a': readingOf(POST) }).documentOf(KEY);
  const { id, site, url, title, description, lang, headings, content, sections, facets, textHash } = document;
  const released = { id, site, url, title, description, lang, headings, content, sections, facets, textHash };
  expect(document.hash).toBe(sha256(JSON.stringify(released)));
  expect(flatDocument(document)).not.toHaveProperty('secondary');
});

test('an edit to secondary text changes the hash', () => {
  const hashOf = (html: string): string => finalized({ '/a': readingOf(html, isAlso) }).documentOf(KEY).hash;
  expect(hashOf(POST.replace('thanks', 'no thanks'))).not.toBe(hashOf(POST));
});

test('what a route unfolds keeps its role', () => {
  const unfolded = POST.replace('</main>', '<p>Let it cool.</p><p>Also: buns</p></main>');
  const { documentOf } = finalized({ '/a': readingOf(POST, isAlso), '/a#/more': readingOf(unfolded, isAlso) });
  expect(documentOf(KEY)).toMatchObject({
    content: expect.stringMatching(/hour\.\nLet it cool\.$/),
    secondary: expect.stringMatching(/code\nAlso: buns$/),
  });
});
