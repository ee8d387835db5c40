import { renderToString } from 'katex';
import { describe, expect, test } from 'vitest';
import { finishDraft } from '../../src/extract/article/markup.ts';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { withWholeWords } from '../../src/extract/words.ts';

const extract = await createExtractor({ remove: [] });
const parse = (html: string) => parseHtml(`<main>${html}</main>`, 'http://site.test/')!;
const articleOf = (html: string): string => finishDraft(extract(parse(html)).reading.article.html);
const textOf = (html: string): string =>
  extract(parse(html))
    .reading.blocks.map(({ text }) => text)
    .join(' ');

const CODE = ['import queue', 'if ready:', '  start()'];
const lines = (write: (n: number, code: string) => string, joint = '\n', first = 1): string =>
  CODE.map((code, index) => write(first + index, code)).join(joint);
const PLAIN = `<pre>${CODE.join('\n')}</pre>`;

describe('line numbers', () => {
  const forms = [
    ['in spans', `<pre>${lines((n, code) => `<span>${n}</span>${code}`)}</pre>`],
    ['in an excerpt', `<pre>${lines((n, code) => `<b>${String(n).padStart(3)} </b>${code}`, '\n', 98)}</pre>`],
    ['in links', `<pre>${lines((n, code) => `<a href="#L${n}">${n}</a>${code}`, '<br>')}</pre>`],
    [
      'in wrapped lines',
      `<pre><code>${lines((n, code) => `<span><i>${n}</i><span>${code}</span></span>`)}</code></pre>`,
    ],
    ['in boxes', `<pre>${lines((n, code) => `<div><div><div>${n}</div></div><div>${code}</div></div>`, '')}</pre>`],
    ['in a cell', `<table><tr><td><div><pre>1\n2\n3</pre></div></td><td>${PLAIN}</td></tr></table>`],
    ['in a column before', `<div><pre><span>1</span>\n<span>2</span>\n<span>3</span></pre>${PLAIN}</div>`],
    ['in a column after', `<div>${PLAIN}<div><span>1</span><br><span>2</span><br><span>3</span><br></div></div>`],
    ['in a column inside', `<pre><span><i>1</i><i>2</i><i>3</i></span><code>${CODE.join('\n')}</code></pre>`],
  ];

  test.for(forms)('%s are in neither the text nor the article', ([, html = '']) => {
    expect(textOf(html)).toBe('import queue if ready: start()');
    expect(articleOf(html)).toBe(`<pre><code>${CODE.join('\n')}</code></pre>`);
  });

  test.for([
    [
      'a row for each line',
      `<table>${lines((n, code) => `<tr><td>${n}</td><td><code>${code}</code></td></tr>`)}</table>`,
    ],
    ['rows in a sample', `<pre><table>${lines((n, code) => `<tr><td>${n}<td>${code}`, '')}</table></pre>`],
    ['no code element', lines((n, code) => `<div><span style="user-select: none">${n}</span>${code}</div>`)],
    ['a space after them', `<pre>${lines((n, code) => `<span aria-hidden="true">${n}:</span> ${code}`)}</pre>`],
    ['a blank line', '<pre><i>1</i>import queue\n<i>2</i>\n<i>3</i>if ready: start()</pre>'],
  ])('go with %s', ([, html = '']) => {
    expect(textOf(html)).toBe('import queue if ready: start()');
  });

  test.for([
    ['<pre>1 apple\n2 pear</pre>', '1 apple 2 pear'],
    ['<pre><span>1</span> apple\n<span>2</span> pear</pre>', '1 apple 2 pear'],
    ['<pre><span>1</span>,apple\n<span>2</span>,pear</pre>', '1,apple 2,pear'],
    ['<pre><span>1. </span>apple\n<span>2. </span>pear</pre>', '1. apple 2. pear'],
    ['<pre><span>10</span>px\n<span>20</span>px</pre>', '10px 20px'],
    ['<pre><span>1</span>\n<span>2</span></pre>', '1 2'],
    ['<pre><i>1</i><span>1</span> + 1\n<i>2</i><span>3</span></pre>', '1 + 1 3'],
    ['<pre>print(1)\nprint(2)</pre><pre>1\n2</pre>', 'print(1) print(2) 1 2'],
    ['<p>Output</p><pre>1\n2</pre><pre>a()\nb()</pre>', 'Output 1 2 a() b()'],
    ['<div><pre>a()\nb()</pre><div>1<br>2</div></div>', 'a() b() 1 2'],
    ['<table><tr><td>1 2<td><code>seq 2</code></table>', '1 2 seq 2'],
    ['<div><div>1</div><pre>npm install</pre></div>', '1 npm install'],
    ['<table><tr><td>1<td><code>SIGHUP</code><tr><td>2<td><code>SIGINT</code></table>', '1 SIGHUP 2 SIGINT'],
    ['<table><tr><td>1<td>Ada King<tr><td>2<td>Mary Ward</table>', '1 Ada King 2 Mary Ward'],
    [
      '<table><thead><tr><th>Step<th>Run<tbody><tr><td>1<td><pre>a b</pre><tr><td>2<td><pre>c d</pre></table>',
      'Step Run 1 a b 2 c d',
    ],
  ])('are not the numbers of %j', ([html = '', text]) => {
    expect(textOf(html)).toBe(text);
  });
});

describe('a picture', () => {
  const img = (alt: string, more = ''): string => `<img src="/p.png" alt="${alt}" ${more}>`;

  test.for([
    [`<p>The derivative of ${img('x^4')}.</p>`, 'The derivative of x^4.'],
    [`<p>${img('\\infty')} is large</p>`, '\\infty is large'],
    [`<p>Es gilt ${img('n', 'class="latex"')}</p>`, 'Es gilt n'],
    [`<p>Thus</p><div><p>${img('\\int_0^1 f(x)\\,dx')}</p></div>`, 'Thus \\int_0^1 f(x)\\,dx'],
    [`<p>Press <b>${img('Run')}</b> to start, or ${img('Stop')}.</p>`, 'Press Run to start, or Stop.'],
    [`<p>点击${img('保存')}按钮</p>`, '点击 保存 按钮'],
    [`<p>${img('O')}nce upon a time</p>`, 'Once upon a time'],
  ])('is read in %s', ([html = '', text]) => {
    expect(textOf(html)).toBe(text);
  });

  test.for([
    [`<p>One</p><p>${img('The harbour at dawn')}</p><p>two</p>`],
    [`<p>${img('Logo')} One two</p>`],
    [`<p>One two ${img('New')}</p>`],
    [`<p>One<br>${img('Chart')}<br>two</p>`],
    [`<p><a href="/a">One${img('external link')}</a> two</p>`],
    [`<p>One ${img('star', 'aria-hidden="true"')} two</p>`],
    [`<p>One ${img('../images/gear.png')} two</p>`],
    [`<p>One ${img('two')} two</p>`],
    [`<p>One two</p><div class="topic-math">${img('Pupils at their desks')}</div>`],
    [`<p>One two</p>${img('C++')}${img('Settings > Privacy and security')}`],
  ])('is not read in %s', ([html = '']) => {
    expect(textOf(html)).toBe('One two');
  });

  test('that is read stays a picture in the article, and no more', () => {
    const html = ['Of <img src="http://site.test/p.png" alt="x^4">.', '<img src="http://site.test/p.png" alt="a = b">']
      .map((line) => `<p>${line}</p>`)
      .join('');
    expect(articleOf(html)).toBe(html);
  });
});

describe('a formula is read once', () => {
  const math =
    '<math><semantics>\n<msup>\n<mi>x</mi>\n<mn>4</mn></msup><annotation>x^{4}</annotation></semantics></math>';

  test.for([
    ['MathML', math],
    ['KaTeX', renderToString('x^4')],
    [
      'MathJax',
      `<mjx-container><svg aria-hidden="true"></svg><mjx-assistive-mml>${math}</mjx-assistive-mml></mjx-container>`,
    ],
    ['a picture with MathML', `<span><span>${math}</span><img aria-hidden="true" alt="x^4"></span>`],
  ])('from %s', ([, html]) => {
    expect(textOf(`<p>Take ${html}, twice.</p>`)).toBe('Take x^4, twice.');
  });

  test('with its fractions, roots and indices', () => {
    expect(textOf(renderToString('\\frac{a+b}{\\sqrt{2}} = x_i^2'))).toBe('(a+b)/(√2)=x_i^2');
  });
});

describe('icons', () => {
  test.for([
    ['<p>\uf0c5 Save\u{f0001}all</p>', 'Save all'],
    ['<p><i aria-hidden="true">content_copy</i>Save <span aria-hidden="true">→</span></p>', 'Save'],
    ['<p><i aria-hidden="true">home</i> Start</p>', 'Start'],
  ])('are no text in %s', ([html = '', text]) => {
    expect(textOf(html)).toBe(text);
  });

  test.for([
    ['<p aria-label="so fast">so <span aria-hidden="true">fast</span></p>', 'so fast'],
    ['<p>5 <span aria-hidden="true">kg</span><span hidden>kilograms</span></p>', '5 kg'],
    ['<p><span aria-hidden="true">so</span> <span aria-hidden="true">fast</span></p>', 'so fast'],
  ])('are not the words of %s', ([html = '', text]) => {
    expect(textOf(html)).toBe(text);
  });

  test('still say what a link does', () => {
    const { links } = extract(parse('<a href="/items/7/x"><i aria-hidden="true">delete</i></a>'));
    expect(links).toMatchObject([{ isAction: true }]);
  });
});

test('the snapshot is not changed, and one that needs no change is shared', () => {
  const snapshot = parse('<pre><i>1</i>a\n<i>2</i>b</pre><p>\uf0c5 Of <img alt="x^4"></p>');
  const before = JSON.stringify(snapshot);
  expect(JSON.stringify(withWholeWords(snapshot))).not.toBe(before);
  expect(JSON.stringify(snapshot)).toBe(before);

  const plain = parse('<p>Words</p>');
  expect(withWholeWords(plain).root).toBe(plain.root);
});
