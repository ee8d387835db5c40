import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFolder } from '../../src/export/folder/write-folder.ts';
import { frontMatter, MARKDOWN_FILES, renderMarkdown } from '../../src/export/markdown/markdown.ts';
import { escapeHtml, finishDraft } from '../../src/extract/article/markup.ts';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import type { PageSet } from '../../src/model/article.ts';
import { documentAt, SITE } from '../support/documents.ts';
import { tempDir } from '../support/temp.ts';
import { filesIn, pageSet } from './pages.ts';

const extract = await createExtractor({ remove: [] });

function markdownOf(html: string): string {
  const draft = extract(parseHtml(`<main>${html}</main>`, SITE)!).reading.article.html;
  return renderMarkdown({ ...documentAt('/', { title: '' }), article: { html: finishDraft(draft) } }).trimEnd();
}

async function exported(pages: PageSet): Promise<Record<string, string>> {
  const folder = tempDir();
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

test('llms.txt lists the files by the folder in which they part', async () => {
  const files = await exported(pageSet({ '/docs/': '', '/docs/api/[a]': '' }, { description: '<i>' }));
  expect(files['llms.txt']).toBe(
    '# Page /docs/\n\n> \\<i>\n\n## Pages\n\n- [Page /docs/](docs/index.md)\n\n## api\n\n- [Page /docs/api/\\[a\\]](docs/api/_a-.md)\n',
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
    '## Pages',
    '- [/](index.md)',
    '- [/faq/](faq/index.md)',
    '## guide',
    '- [/guide/](guide/index.md)',
    '- [/guide/bake/](guide/bake/index.md)',
  ]);
});
