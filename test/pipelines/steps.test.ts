import { expect, test } from 'vitest';
import { htmlDocument, page, send } from '../support/site.ts';
import { part, piped } from './piped.ts';

const PIXEL = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');

const shop = () => ({
  '/': page('Home', { links: ['/shop/kettle', '/shop/cup', '/about'] }),
  '/shop/kettle': htmlDocument(
    'Kettle',
    '<header><b class="price">€ 30</b></header><main><h1>Kettle</h1><p>Boils  <em>Water</em> fast.</p>' +
      '<ul><li class="tag">steel<li class="tag">red</ul><p><img src="/k.gif" alt="A kettle"></p></main>',
    '<meta name="author" content="Ada">',
  ),
  '/shop/cup': page('Cup'),
  '/about': page('About', { body: '<p>We boil water fast too.</p>' }),
  '/k.gif': send(200, 'image/gif', PIXEL),
});

test('conditions keep pages by URL, selector and text', async () => {
  const { run, records } = await piped(shop());
  const cases: [object[], string[]][] = [
    [[{ url: '/shop/' }], ['/shop/cup', '/shop/kettle']],
    [[{ selector: 'header .price' }], ['/shop/kettle']],
    [[{ selector: 'img' }], ['/shop/kettle']],
    [[{ selector: 'constructor' }], []],
    [[{ text: 'WATER fast' }], ['/about', '/shop/kettle']],
    [[{ url: '/shop/', text: 'water', negate: true }], ['/', '/about', '/shop/cup']],
    [[{ url: '/shop/' }, { text: 'water', negate: true }], ['/shop/cup']],
  ];
  const result = await run(
    cases.map(([conditions], index) => ({
      steps: conditions.map((params) => part('condition', params)),
      actions: [part('jsonl', { file: `${index}.jsonl` })],
    })),
  );
  expect(cases.map((_, index) => Object.keys(records(`${index}.jsonl`)))).toEqual(cases.map(([, kept]) => kept));
  expect(result.indexed).toBe(4);
});

test('extractors shape records and files, also of pages that were stored before they were added', async () => {
  const { run, records, read, files } = await piped(shop());
  await run([{ actions: [part('jsonl')] }]);
  const fields = { price: '.price', tags: { selector: '.tag', all: true }, author: 'meta[name=author]' };
  await run(
    ['markdown', 'html', 'text'].map((kind) => ({
      steps: [part('extractor', { kind }), part('extractor', { kind: 'fields', fields })],
      actions: [part('jsonl', { file: `${kind}.jsonl` }), part('to_blob', { directory: 'out' })],
    })),
  );

  expect(records('markdown.jsonl')).toMatchObject({
    '/shop/kettle': {
      markdown: expect.stringMatching(/^# Kettle\n\nBoils [*_]Water/),
      fields: { price: '€ 30', tags: ['steel', 'red'], author: 'Ada' },
    },
    '/about': { fields: { price: null, tags: [], author: null } },
  });
  expect(records('html.jsonl')['/shop/kettle']?.html).toContain('<em>Water</em>');
  expect(records('text.jsonl')['/about']).not.toHaveProperty('markdown');
  expect(files('out').filter((file) => file.includes('cup'))).toEqual(['shop/cup.html', 'shop/cup.md', 'shop/cup.txt']);
  expect(read('out/shop/kettle.md')).toContain('fields: {"price":"€ 30","tags":["steel","red"],"author":"Ada"}');
});

test('images are fetched only for asset_resolver, which points the files at the copies', async () => {
  const { site, run, read, files } = await piped(shop());
  await run([{ actions: [part('to_blob')] }]);
  expect(site.hits('/k.gif')).toBe(0);

  await run([{ steps: [part('asset_resolver')], actions: [part('to_blob')] }]);
  const copy = files('output').find((file) => file.endsWith('.gif'));
  expect(read('output/shop/kettle.md')).toContain(`![A kettle](../${copy})`);
});
