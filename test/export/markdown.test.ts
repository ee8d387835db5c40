import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFolder } from '../../src/export/folder/write-folder.ts';
import { renderLlmsTxt } from '../../src/export/markdown/llms-txt.ts';
import { frontMatter, MARKDOWN_FILES, renderMarkdown } from '../../src/export/markdown/markdown.ts';
import { escapeHtml, finishDraft } from '../../src/extract/article/markup.ts';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import type { PageSet } from '../../src/model/article.ts';
import { documentAt, SITE } from '../support/documents.ts';
import { tempDir } from '../support/temp.ts';
import { filesIn, pageSet } from './pages.ts';

const extract = await createExtractor({ remove: [] });

function pageOf(html: string, title: string): string {
  const draft = extract(parseHtml(`<main>${html}</main>`, SITE)!).reading.article.html;
  return renderMarkdown({ ...documentAt('/', { title }), article: { html: finishDraft(draft) } }).trimEnd();
}

/** Without the title. */
function markdownOf(html: string): string {
  return pageOf(html, 'Title').replace(/^# Title\n*/, '');
}

async function exported(pages: PageSet, folder = tempDir()): Promise<Record<string, string>> {
  await writeFolder(pages, {
    folder,
    format: MARKDOWN_FILES,
    signal: new AbortController().signal,
    warn: (message) => expect.fail(message),
  });
  return filesIn(folder);
}

test.for([
  ['a fence in code', '<pre class="language-md">```\nx</pre>', '````md\n```\nx\n````'],
  ['spans side by side', '<code>a</code><code>b</code> <i>c</i><em>d</em>', '`ab` *cd*'],
  ['a link in code', '<code><a href="/a">a</a>()</code>', `[\`a\`](${SITE}/a)\`()\``],
  ['lists', '<ol start="3"><li>A<ul><li>B</li></ul></li><li>C</li></ol>', '3. A\n   - B\n4. C'],
  ['a list beside its item', '<ul><li>A</li><ul><li>B</li></ul></ul>', '- A\n  - B'],
  [
    'tasks',
    '<ul><li><input type="checkbox" disabled checked> (A)<li><input type="checkbox" disabled><b>B</b><li><input type="checkbox">C</ul>',
    '- [x] (A)\n- [ ] **B**\n- C',
  ],
  ['code in a list', '<ul><li>A<pre>b</pre></li></ul>', '- A\n\n  ```\n  b\n  ```'],
  ['a definition', '<dl><dt>f(<em>x</em>)</dt><dd>Does</dd></dl>', '**f(x)**\n\nDoes'],
  [
    'blocks in a cell',
    '<table><tr><th>A</th></tr><tr><td><p>a|b</p><ul><li>c</li></ul><pre>d\ne</pre></td></tr></table>',
    '| A |\n| - |\n| a\\|b<br>• c<br>`d`<br>`e` |',
  ],
  [
    'merged cells',
    '<table><tr><th colspan="2">A</th></tr><tr><td rowspan="2">B</td><td>C</td></tr><tr><td>D</td></tr></table>',
    '| A | |\n| - | - |\n| B | C |\n| | D |',
  ],
  [
    'a table without headers',
    '<table><caption>T</caption><tr><td>A</td></tr><tr><td>B</td></tr></table>',
    'T\n\n| |\n| - |\n| A |\n| B |',
  ],
  ['a table for layout', '<table><tr><td><h2>A</h2></td><td>B</td></tr></table>', '## A\n\nB'],
  [
    'code that would end its cell',
    '<table><tr><th><code>\\|&lt;b></code></th></tr></table>',
    '| \\\\\\|\\<b> |\n| - |',
  ],
])('%s', ([, html = '', expected]) => {
  expect(markdownOf(html)).toBe(expected);
});

const marks = [
  '<b>',
  '<',
  '!',
  '[a](b)',
  '`',
  '```',
  '*',
  '_',
  '\\',
  '#',
  '---',
  '1.',
  '>',
  '&lt;',
  ' ',
  'a',
  '\n',
  '"',
  '~~~',
];
const markup = fc.array(fc.constantFrom(...marks), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));

test("a site's text stays text", () => {
  const nodesOf = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(nodesOf) : [])];
  const element = fc.tuple(fc.constantFrom(...'p h2 b i code pre span blockquote dt ul'.split(' ')), markup);
  fc.assert(
    fc.property(fc.array(element, { maxLength: 5 }), (elements) => {
      const html = elements.map(([tag, text]) => `<${tag}>${escapeHtml(text)}</${tag}>`).join('');
      const nodes = nodesOf(fromMarkdown(markdownOf(html)));
      expect(nodes.filter(({ type }) => /html|link|image|definition/.test(type))).toEqual([]);
      const shown = nodes.map((node) => ('value' in node ? node.value : '')).join('');
      expect(shown.replace(/\s/g, '')).toBe(elements.map(([, text]) => text.replace(/\s/g, '')).join(''));
    }),
    { numRuns: 300 },
  );
});

test('front matter gives back any title, and holds no markup', () => {
  fc.assert(
    fc.property(fc.oneof(markup, fc.string({ unit: 'binary' })), (title) => {
      const text = frontMatter(
        { ...documentAt('/', { title }), article: { html: '' } },
        { url: 'no', 'a: b': [title] },
      );
      const [, yaml = '', rest] = text.split(/^---$/m);
      expect([parse(yaml), rest]).toEqual([{ title, url: `${SITE}/`, lang: 'en', 'a: b': [title] }, '\n']);
      expect(text).not.toMatch(/<b|\]\(/);
    }),
  );
});

test('links lead to the files, and to the places in them', async () => {
  const links = [
    '/b?utm_source=x#set-up',
    '/moved#other',
    '/b#f%22()',
    '/b#gone',
    '/#/route?id=top',
    '/x/a#own',
    '/out',
  ];
  const pages = pageSet({
    '/x/a': `<h1 id="own">Own</h1><p>${links.map((path) => `<a href="${SITE}${path}">L</a>`).join(' ')}</p>`,
    '/b': '<h1 id="set-up">Set up</h1><h2 id="other">B</h2><p><a id="f&quot;()"></a><a id="unused"></a>C</p>',
    '/#/route': '<h2 id="top">Top</h2>',
  });
  const files = await exported({ ...pages, aliases: new Map([[`${SITE}/moved`, `${SITE}/b`]]) });
  expect(files['x/a.md']?.match(/(?<=\]\()[^)]*/g)).toEqual([
    '../b.md#set-up',
    '../b.md#other',
    '../b.md#f~22~28~29',
    '../b.md',
    '../route.md#top',
    '#own',
    `${SITE}/out`,
  ]);
  expect(files['b.md']).toContain('---\n\n# Set up\n\n<a id="other"></a>\n\n## B\n\n<a id="f~22~28~29"></a>C\n');
  expect(files['route.md']).toContain('# Page /#/route\n\n## Top');
});

test.for([
  ['its own', 'Home', '<h1>Welcome</h1><h2>A</h2>', '# Welcome|## A'],
  ['the title, if it has none', 'Rye', '<p>Text</p><h2>A</h2>', '# Rye|Text|## A'],
  ['its address, if it has no title either', '', '<p>Text</p>', `# ${SITE}/|Text`],
  ['a lower one that repeats the title', 'Rye - Bread', '<h2>2.1. RYE</h2><h3>A</h3>', '# 2.1. RYE|## A'],
  [
    'one that is a longer part of the title',
    'Bread | Rye — dark',
    '<h3>Rye — dark</h3><h3>A</h3>',
    '# Rye — dark|### A',
  ],
  ['the title, above several', 'Rye', '<h1>A</h1><h2>B</h2><h1>C</h1><h6>D</h6>', '# Rye|## A|### B|## C|###### D'],
  ['the first of several, if it is the title', 'Rye', '<h1>Rye</h1><h2>A</h2><h1>B</h1>', '# Rye|## A|## B'],
  ["the page's name and not the site's", 'Rye | Bread', '<h1>Bread</h1><h1>Rye</h1><p>Text</p>', '# Rye|## Bread|Text'],
  ['at the top', 'Rye', '<p>May</p><ul><li><h1>Loaf</h1></li></ul>', '# Loaf|May'],
  ['not a later section', 'Rye', '<h2>A</h2><p>Text</p><h1>B</h1>', '# Rye|## A|Text|## B'],
  ['out of a table for layout', 'Rye', '<table><tr><td><h1>Rye</h1>A<tr><td>B</table>', '# Rye|A|B'],
])('a page has one first heading: %s', ([, title = '', html = '', expected]) => {
  expect(pageOf(html, title).replaceAll('\n\n', '|')).toBe(expected);
});

test('a term that opens a section keeps its anchor, though no page links to it', async () => {
  const html = '<dl><dt><a id="f"></a>f()</dt><dd><p><a id="unused"></a>Does</p></dd></dl>';
  const sections = [{ heading: 'f()', level: 2, anchor: 'f', offset: 0 }];
  expect((await exported(pageSet({ '/': html }, { sections })))['index.md']).toContain('<a id="f"></a>**f()**\n\nDoes');
});

test("llms.txt has a paragraph before its lists, and no bracket in a link's text", async () => {
  const files = await exported(pageSet({ '/docs/': '', '/docs/api/[a]': '' }, { description: '<i>' }));
  expect(files['llms.txt']?.split('\n\n')).toEqual([
    '# Page /docs/',
    '> \\<i>',
    '2 pages, in the order of the site.',
    '## Pages',
    '- [Page /docs/](docs/index.md)',
    '## api',
    '- [Page /docs/api/&#91;a&#93;](docs/api/_a-.md)\n',
  ]);
});

test('a title in llms.txt stays text', () => {
  fc.assert(
    fc.property(markup, (text) => {
      const title = `a${text.replaceAll('\n', '')}]z`;
      const list = renderLlmsTxt([{ url: `${SITE}/`, title, description: '', path: 'index.md', depth: 0 }]);
      expect(list).toMatch(/^- \[[^\]]+\]\(index\.md\)$/m);
      expect(fromMarkdown(list).children.at(-1)).toMatchObject({
        children: [{ children: [{ children: [{ type: 'link', children: [{ type: 'text', value: title }] }] }] }],
      });
    }),
  );
});

test('llms.txt and llms-full.txt follow the menu, and no section has the name of another', async () => {
  const menu = ['/', '/start', '/extras', '/appendix'].map((path) => SITE + path);
  const item = (name: string): string => `<li><p><a href="${SITE}/${name}">${name}</a></p></li>`;
  const pages = pageSet({
    '/': '',
    '/appendix': '',
    '/extras': `<ul>${item('seeds')}${item('nuts')}</ul>`,
    '/nuts': '',
    '/seeds': '',
    '/start': `<h1>Start</h1><p><a href="${SITE}/nuts">On</a></p>`,
  });
  const files = await exported({
    ...pages,
    links: () => menu,
    page: (url) => ({ ...pages.page(url), ...(url.endsWith('extras') && { title: 'Optional' }) }),
  });
  expect(files['llms.txt']?.match(/^## .*|\w+(?=\.md)/gm)?.join()).toBe(
    '## Pages,index,start,## Optional (2),extras,seeds,nuts,## Pages (2),appendix',
  );
  expect(files['llms-full.txt']?.match(/(?<=^Source: <.*\/)\w*(?=>$)/gm)?.join()).toBe(
    ',start,extras,seeds,nuts,appendix',
  );
  expect(files['llms-full.txt']).toContain(
    `\n\n# Start\n\nSource: <${SITE}/start>\n\n[On](${SITE}/nuts)\n\n# Optional`,
  );
});

test("llms.txt names the site once, and makes no section of a page's own folder", async () => {
  const pages = pageSet({ '/': '', '/faq/': '', '/guide/': '', '/guide/bake/': '' });
  const titled: PageSet = {
    ...pages,
    page: (url) => ({ ...pages.page(url), title: `${new URL(url).pathname} | Bread` }),
  };
  expect((await exported(titled))['llms.txt']?.split('\n').filter(Boolean)).toEqual([
    '# Bread',
    '4 pages, in the order of the site.',
    '## Pages',
    '- [/](index.md)',
    '- [/faq/](faq/index.md)',
    '## guide',
    '- [/guide/](guide/index.md)',
    '- [/guide/bake/](guide/bake/index.md)',
  ]);
});

test('llms-full.txt is touched only when it changes', async () => {
  const folder = tempDir();
  const file = join(folder, 'llms-full.txt');
  await exported(pageSet({ '/': '<p>Rye</p>' }), folder);
  utimesSync(file, 1, 1);
  await exported(pageSet({ '/': '<p>Rye</p>' }), folder);
  expect(statSync(file).mtimeMs).toBe(1000);
  expect((await exported(pageSet({ '/': '<p>Oat</p>' }), folder))['llms-full.txt']).toContain('Oat');
});
