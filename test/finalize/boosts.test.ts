import { expect, test } from 'vitest';
import { findHints } from '../../src/finalize/hints/hints.ts';
import { Naming } from '../../src/url/naming.ts';
import { htmlDocument } from '../support/pages.ts';
import { finalized, readingOf } from './finalized.ts';

test('the longest path that fits gives the boost, whether or not it is written with escapes', () => {
  const final = finalized({ '/%C3%BCber/alt/': readingOf(htmlDocument('Old', '<p>Text</p>')) });
  const boosts = [
    { path: '/%C3%BCber/', factor: 2 },
    { path: '/über/alt/', factor: 0.5 },
  ];
  expect([...findHints(final, new Naming({}), boosts).values()]).toEqual([{ boost: 0.5 }]);
});
