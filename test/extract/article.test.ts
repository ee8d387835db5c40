import fc from 'fast-check';
import { parseFragment, serialize } from 'parse5';
import { describe, expect, test } from 'vitest';
import { finishDraft } from '../../src/extract/article/markup.ts';
import { createExtractor, type ExtractorOptions } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import type { PageContent } from '../../src/model/page-content.ts';

const ORIGIN = 'http://site.test';

async function read(html: string, options: Partial<ExtractorOptions> = {}): Promise<PageContent> {
  return (await createExtractor({ remove: [], ...options }))(parseHtml(html, `${ORIGIN}/docs/page`)!).reading;
}

async function articleOf(...args: Parameters<typeof read>): Promise<string> {
  return finishDraft((await read(...args)).article.html).replaceAll(ORIGIN, '');
}

test.for([
  [
    'wrappers go',
    '<div class="a"><div>One <span style="x">two</span></div>\n three</div>',
    '<p>One two</p><p>three</p>',
  ],
  ['spaces stand outside of stress', 'a<b> b <i></i></b>c', '<p>a <strong>b</strong> c</p>'],
  [
    'a link around blocks',
    '<a href="x"><h2>A</h2><p>B</p></a>',
    '<h2><a href="/docs/x">A</a></h2><p><a href="/docs/x">B</a></p>',
  ],
  ['a script link', '<a href="javascript:go()" onclick="go()">&lt;b&gt;</a>', '<p>&lt;b&gt;</p>'],
  ['a password in a link', '<a href="https://me:pw@a.test/@me">A</a>', '<p><a href="https://a.test/@me">A</a></p>'],
  ['a permalink', '<section id="s"><h2>Set<a href="#s">¶</a></h2></section>', '<h2 id="s">Set</h2>'],
  ['a heading that links to itself', '<h2 id="s"><a href="#/?id=s">Set</a></h2>', '<h2 id="s">Set</h2>'],
  [
    'a place to link to',
    '<dl><dt id="f">f()</dt><dd>Does</dd></dl>',
    '<dl><dt><a id="f"></a>f()</dt><dd><p>Does</p></dd></dl>',
  ],
  [
    'an empty cell',
    '<table><tr><td></td><td colspan=2>A</td></tr></table>',
    '<table><tbody><tr><td></td><td colspan="2"><p>A</p></td></tr></tbody></table>',
  ],
  [
    'a note',
    '<div class="admonition"><p class="admonition-title">Note</p>Mind</div>',
    '<blockquote><p><strong>Note</strong></p><p>Mind</p></blockquote>',
  ],
  [
    "Starlight's note",
    '<main><aside class="starlight-aside starlight-aside--tip"><p class="starlight-aside__title">Tip</p>Mind</aside></main>',
    '<blockquote><p><strong>Tip</strong></p><p>Mind</p></blockquote>',
  ],
  [
    "Docusaurus's note",
    '<div class="theme-admonition alert"><div class="admonitionHeading_x">tip</div><div class="admonitionContent_y">Mind</div></div>',
    '<blockquote><p><strong>tip</strong></p><p>Mind</p></blockquote>',
  ],
  [
    'the label of a tab',
    '<p role="tablist"><a role="tab" href="#p" aria-controls="p">A</a></p><p role="tabpanel" id="p">B</p>',
    '<p><a id="p"></a><strong>A</strong></p><p>B</p>',
  ],
  ['a folded tab', '<p>A</p><div role="tabpanel" hidden>B</div><div hidden>C</div>', '<p>A</p><p>B</p>'],
  ['what surrounds main', '<div><img src="logo.png"><a href="/">Home</a></div><main>A</main>', '<p>A</p>'],
])('%s', async ([, html = '', expected]) => {
  expect(await articleOf(html)).toBe(expected);
});

describe('code:', () => {
  test.for([
    ['on code', '<pre><code class="hljs language-js">\na\n\n  b\n</code></pre>'],
    [
      'on a wrapper',
      '<div class="language-js"><button class="copy">Copy</button><span class="lang">js</span><pre><code><span class="line">a</span>\n<span class="line"></span>\n<span class="line">  b</span></code></pre><div class="line-numbers-wrapper">1<br>2<br>3</div></div>',
    ],
    [
      'as Sphinx has it',
      '<div class="highlight-js"><div class="highlight"><pre><span class="linenos">1</span>a\n\n<span class="linenos">3</span>  b\n</pre></div></div>',
    ],
    [
      'with numbers in a table',
      '<div class="highlight-js"><table><tr><td class="linenos"><pre>1\n2\n3</pre></td><td><div><pre>a\n\n  b</pre></div></td></tr></table></div>',
    ],
    [
      'with a div a line',
      '<pre data-language="js"><div><div>a</div></div><div><div>\n</div></div><div><div>  b</div></div></pre>',
    ],
    ['in a nested pre', '<pre><pre class="run"><code class="language-js">a\n\n  b</code></pre></pre>'],
    ['on wrapped code', '<pre><div><code class="lang-js">a\n\n  b</code></div></pre>'],
    [
      'beside a hidden variant',
      '<pre><code class="language-ts" hidden>c</code><code class="language-js">a\n\n  b</code></pre>',
    ],
    ['with empty divs', '<pre data-lang="js"><div>a</div><div></div><div>  b</div></pre>'],
    [
      'with a br a line',
      '<pre class="lang-js"><span class="token-line">a<br></span><span class="token-line"><br></span><span class="token-line">  b<br></span></pre>',
    ],
  ])('%s', async ([, html]) => {
    expect(await articleOf(`<main>${html}</main>`)).toBe('<pre><code class="language-js">a\n\n  b</code></pre>');
  });
});

test("under Sphinx's default, only a Python session has a language", async () => {
  const sample = (code: string): string => `<div class="highlight-default"><div><pre>${code}</pre></div></div>`;
  expect(await articleOf(sample('>>> 1') + sample('make'))).toBe(
    '<pre><code class="language-pycon">&gt;&gt;&gt; 1</code></pre><pre><code>make</code></pre>',
  );
});

test.for([
  ['ec-line del', 'ec-line ins', 'diff"> a\n-b\n+c'],
  ['line diff remove', 'line diff add', 'diff"> a\n-b\n+c'],
  ['line', 'line ins', 'js">a\nb\nc'],
])('lines of code that are marked as "%s" and "%s"', async ([second, third, expected]) => {
  const lines = `<span class="line">a</span>\n<span class="${second}">b</span>\n<span class="${third}">c</span>`;
  expect(await articleOf(`<pre data-lang="js">${lines}</pre>`)).toBe(
    `<pre><code class="language-${expected}</code></pre>`,
  );
});

test.for([
  ['src="a.png"', '/docs/a.png'],
  ['src="blank.gif" data-src="a.png"', '/docs/a.png'],
  ['src="data:image/gif;base64,R0" srcset="s.png 400w, /w,2/l.png 800w"', '/w,2/l.png'],
  [`src="data:image/png;base64,${'A'.repeat(5000)}"`, `data:image/png;base64,${'A'.repeat(5000)}`],
  [`src="data:image/png;base64,${'A'.repeat(70_000)}"`, undefined],
  ['src="file:///a.png"', undefined],
  ['src="pixel.gif" width="1"', undefined],
])('the source of picture %#', async ([attributes, source]) => {
  expect(/src="(.*?)"/.exec(await articleOf(`<main><img ${attributes}></main>`))?.[1]).toBe(source);
});

test('pictures follow the base of the page', async () => {
  expect(await articleOf('<base href="/v2/"><img src="a.png" alt="A">')).toBe('<p><img src="/v2/a.png" alt="A"></p>');
});

test("the user's selectors choose the article, and `select` sees the whole page", async () => {
  const html = '<meta name="by" content="Ann"><nav><p>Up</p><p>Down</p></nav><pre>x</pre><div id="c">A<i>B</i></div>';
  const options = { content: '#c', remove: ['i'], select: ['nav', 'nav p', 'meta', 'h6'] };
  expect(await articleOf(html, options)).toBe('<p><a id="c"></a>A</p>');
  expect((await read(html, options)).article.selected).toEqual({
    nav: ['Up Down'],
    'nav p': ['Up', 'Down'],
    meta: ['Ann'],
  });
});

test('an article has the words of the blocks, and closes what it opens', async () => {
  const tags = 'div span b a h2 blockquote ul code pre main nav figure'.split(' ');
  const { tree } = fc.letrec<{ tree: string }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('one', ' two ', '\b', '<br>', 'x&amp;y'),
      fc
        .tuple(fc.constantFrom(...tags), fc.array(tie('tree'), { maxLength: 4 }))
        .map(([tag, inner]) => `<${tag} href="/">${inner.join('')}</${tag}>`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(fc.array(tree), async (trees) => {
      const { blocks, article } = await read(`<main>${trees.join('')}</main>`);
      const html = finishDraft(article.html);
      expect(serialize(parseFragment(html))).toBe(html);
      expect(html.replace(/<.*?>|\s|amp;/g, '')).toBe(blocks.map(({ text }) => text.replaceAll(' ', '')).join(''));
    }),
    { numRuns: 300 },
  );
});
