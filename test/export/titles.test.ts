import { expect, test } from 'vitest';
import { readTitles } from '../../src/export/titles.ts';

test("pages lose the site's name, and a title that pages share gives way to their headings", () => {
  const own = ['A - B - Bread', 'C - Bread', 'D - Bread', 'E - Bread'].map((title) => ({ url: '/', title }));
  const shared = ['Faults', 'Glossary'].map((heading) => ({ url: '/', title: 'Bread', heading }));
  expect(readTitles([...own, ...shared, { url: '/bare', title: '' }])).toEqual({
    site: 'Bread',
    pages: ['A - B', 'C', 'D', 'E', 'Faults', 'Glossary', '/bare'],
  });
});
