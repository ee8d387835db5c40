import { describe, expect, test } from 'vitest';
import { finishDraft } from '../../src/extract/article/markup.ts';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { find } from '../../src/extract/tree.ts';
import type { PageContent } from '../../src/model/page-content.ts';

const extract = await createExtractor({ remove: [] });

function read(html: string): PageContent {
  return extract(parseHtml(`<main id="main">${html}</main>`, 'http://site.test/')!).reading;
}

/** Each as `level text #anchor`. */
function sectionsOf(html: string): string[] {
  return read(html).blocks.flatMap(({ text, level, anchor }) => (level ? `${level} ${text} #${anchor}` : []));
}

describe('a heading gets its anchor from', () => {
  test.for([
    ['its id', '<h2 id="a">Title<a href="#a">¶</a></h2>', 'a'],
    ['a named link inside', '<h2><a name="a"></a>Title</h2>', 'a'],
    ['the section that it opens', '<section id="a"><h2>Title</h2></section>', 'a'],
    ['a section around many wrappers', '<div id="a"><div><div><div><div><h2>Title</h2>', 'a'],
    ['the innermost section', '<div id="b"><div id="a"><div><h2>Title</h2>', 'a'],
    ['its section rather than a marker in that', '<div id="a"><p><a id="b"></a></p><h2>Title</h2>', 'a'],
    ['a section that starts with a sign or an icon', '<div id="a"><a href="#a">§</a><img id="b"><h2>Title</h2>', 'a'],
    ['a section that starts with hidden text', '<div id="a"><p hidden>Text</p><h2>Title</h2>', 'a'],
    ['a marker before it', '<p>Text</p><span id="a"></span><h2>Title</h2>', 'a'],
    ['a marker that ends the text before it', '<p>Text<a name="a"></a></p><div><div><h2>Title</h2>', 'a'],
    ['a marker in its wrapper', '<div><h1>Top</h1><a id="b"></a></div><div><h2>Title</h2><a id="a"></a></div>', 'a'],
    ['the name of a link whose id is taken', '<p id="b">Text</p><h2><a id="b" name="a"></a>Title</h2>', 'a'],
    ['its section, if its id is taken', '<p id="b">Text</p><div id="a"><h2 id="b">Title</h2></div>', 'a'],
    [
      'its own link, where the parser copies an unclosed one',
      '<div><h1><a id="b"/>Top</h1></div> <h2><a id="a"/>Title</h2>',
      'a',
    ],
    ["the router's link to it", '<h2 id="a"><a href="#/guide?id=a">Title</a></h2>', '/guide?id=a'],
    ['nothing that only comes before it', '<section id="a"><p>Text</p><h2>Title</h2></section>', ''],
    ['no id that an earlier element has', '<p id="a" hidden>Text</p><h2 id="a">Title</h2>', ''],
    ['no name that is a later id', '<h2><a name="a"></a>Title</h2><p id="a">Text</p>', ''],
    ['no marker of the heading before', '<h1>Top<a id="a"></a></h1><h2>Title</h2>', ''],
    ['no marker of the heading after', '<h2>Title</h2><a id="a"></a><h2>Next</h2>', ''],
    ['no marker that is not displayed', '<a id="a" hidden></a><h2><a id="b" hidden></a>Title</h2>', ''],
    ['no picture before it', '<figure id="a"><img src="a.png"></figure><h2>Title</h2>', ''],
    ['no control in it', '<h2><button id="a">Title</button></h2>', ''],
  ])('%s', ([, html = '', anchor]) => {
    expect(sectionsOf(html)).toContain(`2 Title #${anchor}`);
  });
});

test('a heading by its role has a whole level from 1 to 6', () => {
  const html = ['', '-1', '3', '3.5', '9'].map((level) => `<div role="heading" aria-level="${level}">A</div>`).join('');
  expect(finishDraft(read(html).article.html)).toBe('<h2>A</h2><h1>A</h1><h3>A</h3><h3>A</h3><h6>A</h6>');
});

describe('a term', () => {
  test('opens a section below the heading or the term that it stands under', () => {
    const html = `<h2 id="api">API</h2><aside><h5>Note</h5>Mind</aside><dl>
      <dt id="Oven">class Oven<a href="#Oven">¶</a></dt>
      <dd>Bakes.<dl><dt id="heat">heat(<a href="/int">int</a>)</dt><dt>heat()</dt><dd></dd></dl><h6>Tip</h6></dd>
      <dt>Others</dt><dd><dl><dt><a name="tin"></a>Tin</dt><dt id="pan"><a href="#pan">Pan</a></dt><dd>Holds.</dd></dl></dd>
      <div id="rack"><dt>Rack</dt><dd>Cools.</dd></div></dl>`;
    expect(sectionsOf(html).filter((section) => !section.endsWith('#'))).toEqual([
      '2 API #api',
      '3 class Oven #Oven',
      '4 heat(int) #heat',
      '3 Tin #tin',
      '3 Pan #pan',
      '3 Rack #rack',
    ]);
  });

  test.for([
    ['without a target', '<dl><dt>Tin</dt><dd>Holds.</dd></dl>'],
    ["with only its list's target", '<dl id="a"><dt>Tin</dt><dd>Holds.</dd></dl>'],
    ['in a table of contents', '<dl><dt id="a">1. <a href="/tins">Tins</a></dt><dd>All about tins.</dd></dl>'],
    [
      'in an index',
      '<dl><dt id="a">pan, <a href="/p">Pans</a><dt id="b">tin<dd><dl><dt>round, <a href="/t">Tins</a></dl></dl>',
    ],
  ])('opens none %s', ([, html = '']) => {
    expect(sectionsOf(html)).toEqual([]);
  });

  test('stays a term in the article, with its lines and links', () => {
    const { article } = read('<dl><dt id="f">f(<a href="#T">T</a>)<br>f()</dt><dd>Does</dd></dl><h2>A<br>B</h2>');
    expect(finishDraft(article.html)).toBe(
      '<dl><dt><a id="f"></a>f(<a href="http://site.test/#T">T</a>)<br>f()</dt><dd><p>Does</p></dd></dl><h2>A B</h2>',
    );
  });
});

test('the work grows with the size of the page, not with its square', () => {
  function readsOf(count: number): number {
    const entries = Array.from({ length: count }, (_, n) => `<a id="h${n}"></a><h2>H</h2><dt id="t${n}">T<dd>D</dd>`);
    const snapshot = parseHtml(`<dl>${entries.join('')}</dl>`, 'http://site.test/')!;
    const list = find(snapshot.root, ({ tag }) => tag === 'dl')!;
    let reads = 0;
    list.children = new Proxy(list.children, {
      get(children, key) {
        reads += 1;
        return Reflect.get(children, key);
      },
    });
    extract(snapshot);
    return reads;
  }
  expect(readsOf(400)).toBeLessThan(readsOf(100) * 5);
});
