import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { renderToString } from 'katex';
import { expect, test } from 'vitest';
import { htmlDocument } from '../support/site.ts';
import { shareBrowser } from './browser.ts';

const browser = shareBrowser();
const linesOf = (body: string, styles: string): Promise<string[]> =>
  browser.linesOf(htmlDocument('Page', `<main>${body}</main>`, `<style>${styles}</style>`));
const spell = (text: string, tag = 'span'): string =>
  Array.from(text, (letter) => `<${tag} class="box">${letter === ' ' ? '&nbsp;' : letter}</${tag}>`).join('');

test('pages are told that there is a mouse', async () => {
  const styles = 'p { display: none } @media (hover: hover) and (pointer: fine) { p { display: block } }';
  expect(await linesOf('<h1>Map</h1><p>Point at a town</p>', styles)).toEqual(['Map', 'Point at a town']);
});

test('numbers that cannot be selected are line numbers, unless nothing on the page can be', async () => {
  const body =
    '<pre><span class="n">1</span> one\n<span class="n">2</span> two</pre><pre><span class="n">7</span> seven</pre>';
  expect(await linesOf(body, '.n { user-select: none }')).toEqual(['one two', 'seven']);
  expect(await linesOf(body, 'body { user-select: none }')).toEqual(['1 one 2 two', '7 seven']);
});

test('a drop cap is part of its word, and a badge is not', async () => {
  const body = `<p><span class="cap">M</span>orning came.</p>
    <p> <span class="box"><b>„Ü</b></span><em>ber</em> Nacht.</p>
    <p><span class="cap">A</span> storm rose.</p>
    <p><span class="cap">T</span>HE END</p>
    <p><span class="box">Q</span>What now?</p>
    <p><span class="box">F</span>parseDate</p>`;
  expect(await linesOf(body, '.cap { float: left } .box { display: inline-block }')).toEqual([
    'Morning came.',
    '„Über Nacht.',
    'A storm rose.',
    'THE END',
    'Q What now?',
    'F parseDate',
  ]);
});

test('letters in boxes of their own make words, and other boxes end them', async () => {
  const body = `<h1>${spell('Open 24 h')}</h1>
    <h2 aria-label="We sail"><div class="box" aria-hidden="true">${spell('We', 'div')}</div><div class="box">${spell('sail', 'div')}</div></h2>
    <p class="row">${spell('Привет').replaceAll('><', '>\n<')}</p>
    <p><span class="box">left</span><span class="box">right</span></p>
    <p>${spell('123')}</p>
    <p>${spell('AB', 'kbd')}</p>
    <table><tr><td>x</td><td>y</td></tr></table>`;
  expect(await linesOf(body, '.box { display: inline-block } .row { display: flex }')).toEqual([
    'Open 24 h',
    'We sail',
    'Привет',
    'left right',
    '1 2 3',
    'A B',
    'x y',
  ]);
});

test('the name of a glyph in an icon font is no text', async () => {
  const body = `<p><span class="a">content_copy</span>Save <i class="b"><span>home</span></i> <i class="c">star</i></p>
    <p class="d"><b>content_copy</b> <b>home</b></p>`;
  const styles = `.a { font-family: "Material Icons" } .b { font: 24px "Material Symbols Outlined", sans-serif }
    .c { font-family: Pictos; font-feature-settings: "liga" }
    .d { font-family: Lexicon; font-feature-settings: "liga" }`;
  expect(await linesOf(body, styles)).toEqual(['Save', 'content_copy home']);
});

test('KaTeX and MathML are read once, in their sentence', async () => {
  const styles = readFileSync(createRequire(import.meta.url).resolve('katex/dist/katex.css'), 'utf8');
  const body = `<p>Take ${renderToString('\\frac{x^4}{2}')}, then ${renderToString('y_1', { output: 'mathml' })}.</p>
    ${renderToString('E = mc^2', { displayMode: true })}`;
  expect(await linesOf(body, styles)).toEqual(['Take (x^4)/2, then y_1.', 'E=mc^2']);
});
