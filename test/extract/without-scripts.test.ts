import { describe, expect, test } from 'vitest';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml, parseHtmlWithoutScripts } from '../../src/extract/raw/parse-html.ts';
import { rulesByPath, subject } from '../crawl/harness.ts';
import { htmlDocument, page } from '../support/site.ts';

const extract = await createExtractor({ remove: [] });
const read = (body: string, head = '', parse = parseHtmlWithoutScripts) =>
  extract(parse(htmlDocument('Page', body, head), 'http://site.test/')!);
const linesOf = (...args: Parameters<typeof read>): string[] => read(...args).reading.blocks.map(({ text }) => text);

describe('noscript', () => {
  const body = '<h1>Prices</h1><noscript><p>Ten <a href="/shop">crowns</a></p></noscript>';

  test('gives its text and links, but not to the plain shortcut', () => {
    expect(linesOf(body)).toEqual(['Prices', 'Ten crowns']);
    expect(read(body).links).toMatchObject([{ url: 'http://site.test/shop' }]);
    expect(linesOf(body, '', parseHtml)).toEqual(['Prices']);
  });

  test('may hold the whole page', () => {
    const story = 'The ferry leaves at six and calls at every island. '.repeat(4).trim();
    expect(linesOf(`<div id="app"></div><noscript>${story}</noscript>`)).toEqual([story]);
  });

  test('gives no notice, no second picture and no redirect', () => {
    const { reading } = read(
      `<p><img src="/a.png">Text</p><noscript><img src="/a.png"></noscript><noscript>Bitte JavaScript aktivieren.</noscript>`,
      '<noscript><meta http-equiv="refresh" content="0; url=/plain"><img src="/pixel"></noscript>',
    );
    expect(reading.blocks).toMatchObject([{ text: 'Text' }]);
    expect(reading.article.html.match(/<img/g)).toHaveLength(1);
    expect(reading.refresh).toBeUndefined();
  });

  test('does not make a page of a shell', async () => {
    const shell = (notice: string): string =>
      htmlDocument('App', `<noscript>${notice}</noscript><div id="root">Loading…</div>`);
    const { crawl } = await subject({
      '/': page('Home', { links: ['/en', '/ru'], body: '<noscript>Ten crowns</noscript>' }),
      '/en': shell('You need to enable JavaScript to run this app.'),
      '/ru': shell('Включите скрипты в браузере.'),
    });
    const { heldPaths, failures } = await crawl();
    expect(heldPaths).toEqual(['/']);
    expect(rulesByPath(failures)).toEqual({ '/en': 'blank', '/ru': 'blank' });
  });
});

describe('streamed content', () => {
  const boundary = (id: string, fallback: string): string =>
    `<!--$?--><template id="${id}"></template>${fallback}<!--/$-->`;

  test('takes the place of its fallback, at any depth', () => {
    const body = `<main><p>One</p>${boundary('B:0', '<p>Soon</p><!--$--><p>Very</p><!--/$--><p>soon</p>')}<p>Five</p></main>
      <div hidden id="S:0"><p>Two</p><template id="P:1"></template>${boundary('app-B:a', 'Wait')}</div>
      <div hidden id="S:1"><p>Three</p></div><div hidden id="app-S:a"><p>Four</p></div>`;
    expect(linesOf(body)).toEqual(['One', 'Two', 'Three', 'Four', 'Five']);
    expect(linesOf(body, '', parseHtml)).not.toContain('Two');
  });

  test('may be the rows of a table', () => {
    const body = `<table><tbody>${boundary('B:0', '<tr><td>Soon</td></tr>')}</tbody></table>
      <table hidden><tbody id="S:0"><tr><td>Oak</td><td>12</td></tr></tbody></table>`;
    expect(linesOf(body)).toEqual(['Oak 12']);
  });

  test('that never came leaves its fallback', () => {
    expect(linesOf(`<p>Stock: ${boundary('B:0', 'unknown')}</p>`)).toEqual(['Stock: unknown']);
  });

  test('cannot be put inside itself', () => {
    expect(linesOf(`<p>One</p><div hidden id="S:0"><p>${boundary('B:0', 'Two')}</p></div>`)).toEqual(['One']);
  });
});
