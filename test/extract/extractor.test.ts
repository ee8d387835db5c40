import { describe, expect, test } from 'vitest';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { type Extraction } from '../../src/model/page-content.ts';
import { isPlaceholder } from '../../src/model/placeholder.ts';

const ORIGIN = 'http://site.test';

async function extract(html: string, options: { content?: string; remove?: string[] } = {}): Promise<Extraction> {
  const snapshot = parseHtml(html, `${ORIGIN}/`);
  if (!snapshot) throw new Error('The page is too large');
  return (await createExtractor({ remove: [], ...options }))(snapshot);
}

async function linesOf(...args: Parameters<typeof extract>): Promise<string[]> {
  return (await extract(...args)).reading.blocks.map(({ text }) => text);
}

describe('left out:', () => {
  test.for([
    ['landmarks', '<header>Top</header><nav>Menu</nav><aside>Side</aside><footer>Foot</footer>'],
    ['landmarks by role', '<div role="banner">Top</div><div role="contentinfo">Foot</div>'],
    ['a skip link', '<a href="#main">Skip to content</a>'],
    ['a consent dialog', '<dialog open>Your privacy matters to us and our partners. <button>I agree</button></dialog>'],
    ['what the site opts out', '<div data-render-crawl-ignore><p>Advert</p></div>'],
    ['hidden text', '<p hidden>One</p><template>Two</template><noscript>Three</noscript><dialog>Four</dialog>'],
    ['a closed menu', '<button aria-haspopup="true" aria-controls="m"></button><ul id="m" hidden><li>Item</ul>'],
  ])('%s', async ([, chrome]) => {
    expect(await linesOf(`${chrome}<main><p>Story</p></main>`)).toEqual(['Story']);
  });
});

describe("a tab's label", () => {
  const bar =
    '<ul role="tablist"><li role="tab" id="a">A</li><li><a role="tab" href="#q" aria-controls="q">B</a></li></ul>';
  const panels = '<div role="tabpanel">One</div><div role="tabpanel" hidden>Two</div>';

  test.for([
    ['by their order', `<div>${bar}</div><div>${panels}</div>`, 'A One B Two'],
    [
      'by their ids',
      `${bar}<p role="tabpanel" id="q">Two</p><p role="tabpanel" aria-labelledby="a">One</p>`,
      'B Two A One',
    ],
    ['in groups that follow each other', bar + panels + bar + panels, 'A One B Two A One B Two'],
    [
      'in a panel',
      `${bar}<div role="tabpanel">${bar}${panels}</div><p role="tabpanel" hidden>C</p>`,
      'A A One B Two B C',
    ],
    [
      'of a radio button',
      '<div class="tabs"><input><label>A</label><input><label>B</label></div><div><pre>One</pre><pre hidden>Two</pre></div>',
      'A One B Two',
    ],
  ])('heads its panel: %s', async ([, html, lines]) => {
    expect((await linesOf(`<main>${html}</main>`)).join(' ')).toBe(lines);
  });

  test.for([
    ['a panel is missing', `${bar}<p role="tabpanel" hidden>One</p>`, 'A B One'],
    ['clicks have mounted the panels', bar + panels.replace(' hidden', ''), 'A B One Two'],
    ['the panels come first', panels + bar, 'One Two A B'],
  ])('stays in its bar if %s', async ([, html, lines]) => {
    expect((await linesOf(`<main>${html}</main>`)).join(' ')).toBe(lines);
  });
});

describe('kept:', () => {
  test.for([
    ['a note that is one link', '<main>One<aside class="callout"><a href="/a">Two</a></aside></main>'],
    ["an article's header and footer", '<article><header>One</header><footer>Two</footer></article>'],
    ['a page header that holds the heading', '<header><h1>One</h1></header><main>Two</main>'],
    ['a note beside the text', '<main>One<aside>Two</aside></main>'],
    ['a recipe for cookies', '<main><div class="cookie-recipe"><p>One</p><button>Two</button></div></main>'],
    ['a folded answer', '<main><details><summary>One</summary>Two</details></main>'],
    ['a closed tab', '<main><div role="tabpanel">One</div><div role="tabpanel" hidden>Two</div></main>'],
    ['an unmarked tab', '<main><p><button></button><button></button></p><div>One</div><div hidden>Two</div></main>'],
    ['a closed Bootstrap panel', '<a data-bs-toggle="collapse" href="#p">One</a><div id="p" hidden>Two</div>'],
    ['another code sample', '<main><pre class="language-js">One</pre><pre class="language-ts" hidden>Two</pre></main>'],
  ] as const)('%s', async ([, html]) => {
    expect(await linesOf(html)).toEqual(['One', 'Two']);
  });
});

test('cells, breaks and pictures end a word; inline elements and soft hyphens do not', async () => {
  const html = '<table><tr><td>a<td>b</table><p>c<br>d<img>e</p><p>un<b>cut</b> hy&shy;phen lo<wbr>ng&nbsp;word</p>';
  expect(await linesOf(html)).toEqual(['a b', 'c d e', 'uncut hyphen long word']);
});

test('an exponent does not join its number', async () => {
  expect(await linesOf('<p>2<sup>48</sup> bytes on the 3<sup>rd</sup> m<sup>2</sup></p>')).toEqual([
    '2^48 bytes on the 3rd m2',
  ]);
});

test('ruby text does not split the words of its base', async () => {
  expect(await linesOf('<p><ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>です</p>')).toEqual(['東京です']);
});

describe('selectors', () => {
  const HTML = '<main><p>One</p><p class="ad">Two</p></main><footer><div class="body">Three <i>Four</i></div></footer>';

  test('choose the content, even among chrome', async () => {
    expect(await linesOf(HTML, { content: '.body', remove: ['i'] })).toEqual(['Three']);
  });

  test('remove text', async () => {
    expect(await linesOf(HTML, { remove: ['main > .ad', '#absent'] })).toEqual(['One']);
  });

  test('leave a page without the chosen element to be read as usual', async () => {
    expect(await linesOf(HTML, { content: '#absent' })).toEqual(['One', 'Two']);
  });
});

test('hash routes are links; anchors, downloads and routes that only scroll are not', async () => {
  const hrefs = ['/a#one', '/a#two', '#/b', '#!c', '#/?id=setup', '#/pets', 'mailto:a@site.test', 'javascript:go()'];
  const html = `${hrefs.map((href) => `<a href="${href}"></a>`).join('')}<a href="/d" download></a><h2 id="setup"></h2><p id="/pets">`;

  const { links } = await extract(html);
  expect(links.map(({ url }) => url.replace(ORIGIN, ''))).toEqual(['/a', '/#/b', '/#!c']);
});

test("a drawing's title is not the page's", async () => {
  const { reading } = await extract('<svg><title>Icon</title></svg><meta property="og:description" content="Brief">');
  expect(reading).toMatchObject({ title: '', description: 'Brief', blocks: [] });
});

test('a placeholder is told from text about loading', () => {
  const placeholders = ['Loading', 'Loading orders…', 'Please wait', '読み込み中'];
  const texts = ['Loading data from CSV', 'Waiting rooms', '加载中文字体的方法', 'Ladenöffnungszeiten'];
  expect([...placeholders, ...texts].filter(isPlaceholder)).toEqual(placeholders);
});
