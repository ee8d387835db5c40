import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { withStoredPages } from '../../src/export/stored-pages.ts';
import { Articles } from '../../src/store/articles.ts';
import { chooseSites } from '../../src/store/choose-sites.ts';
import { numbered, pathOf, subject } from '../crawl/harness.ts';
import { openStore } from '../publish/documents.ts';
import { runCli } from '../support/cli.ts';
import { app, htmlDocument, page, redirect, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { filesIn } from './pages.ts';

function articlesIn(dataDir: string): Promise<Record<string, string>> {
  return withStoredPages(dataDir, chooseSites(dataDir, undefined), async (pages) =>
    Object.fromEntries(pages.urls.map((url) => [pathOf(url), pages.page(url).article.html])),
  );
}

test('an article follows its page without changing the document, outlasts a failure and goes with it', async () => {
  const showing = (source: string): string => page('A', { body: `<img src="https://cdn.test/${source}">` });
  const { site, dataDir, crawl } = await subject({ '/': page('Home', { links: ['/a'] }), '/a': showing('old.png') });
  const { held } = await crawl();

  for (const route of [showing('new.png'), status(500)]) {
    site.routes['/a'] = route;
    expect((await crawl()).held).toEqual(held);
    expect((await articlesIn(dataDir))['/a']).toContain('new.png');
  }

  const store = openStore(dataDir);
  const ids = [...store.documents()].map(({ id }) => id);
  site.routes['/a'] = status(410);
  await crawl();
  expect(ids.map((id) => new Articles(store.db).get(id) !== undefined)).toEqual([true, false]);
});

test('what a site without landmarks repeats is left out, and links take the public origin', async () => {
  const menu = `<img src="/logo.png"><ul>${numbered(4)
    .map((path) => `<li><a href="${path}">Go ${path}</a></li>`)
    .join('')}</ul>`;
  const body = (path: string): string =>
    `${menu}<h1>At ${path}</h1><img src="${path}.png"><div><b>Made by us</b></div>`;
  const routes = Object.fromEntries(['/', ...numbered(4)].map((path) => [path, htmlDocument(path, body(path))]));
  const { dataDir, crawl } = await subject(routes);
  await crawl({ publicUrl: 'https://docs.test' });
  expect((await articlesIn(dataDir))['/p1']).toBe('<h1>At /p1</h1><p><img src="https://docs.test/p1.png" alt=""></p>');
});

test('what a hash route unfolds is added to the article of its page', async () => {
  const source = `const show = () => { main.innerHTML = '<h1>API</h1><p><a href="#/pets">Pets</a></p>' +
    (location.hash === '#/pets' ? '<pre class="language-sh">GET /pets</pre>' : '') }; show(); onhashchange = show;`;
  const { site, dataDir, crawl } = await subject({ '/': app('API', source) });
  await crawl({ render: 'always' });
  expect(await articlesIn(dataDir)).toEqual({
    '/': `<h1>API</h1><p><a href="${site.url('/#/pets')}">Pets</a></p><pre><code class="language-sh">GET /pets</code></pre>`,
  });
});

test('the command writes each format, for one site or for all', async () => {
  const { site, dataDir, crawl } = await subject({
    '/': page('Home', { body: '<a href="/old">On</a>' }),
    '/old': redirect('/new', 301),
    '/new': page('=1+1'),
  });
  const other = await serve({ '/': page('Other') });
  await crawl({ seeds: [site.origin, other.origin] });
  const run = (...args: string[]) => runCli(['export', ...args, '--data-dir', dataDir]);

  const folder = tempDir();
  expect(await run('markdown', '-o', folder, '--site', site.url())).toMatchObject({
    code: 0,
    stdout: `Wrote 2 pages to ${folder}\n`,
  });
  expect(filesIn(folder)['index.md']).toContain('# Home\n\n[On](new.md)');

  const rows = parse<{ title: string }>((await run('csv')).stdout, { columns: true });
  expect(rows.map(({ title }) => title).sort()).toEqual(["'=1+1", 'Home', 'Other']);

  await run('jsonl', '--site', other.origin, '-o', join(folder, 'pages.jsonl'));
  expect(JSON.parse(filesIn(folder)['pages.jsonl'] ?? '')).toMatchObject({ title: 'Other' });

  expect(await run('csv', '--site', 'nope')).toMatchObject({ code: 2, stderr: expect.stringContaining(other.origin) });
  expect(await run('markdown', '-o', folder, '--assets', '-H', 'Key: k')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('which site the credentials are for'),
  });
});

test('with nothing stored, the command says what to do', async () => {
  const run = await runCli(['export', 'jsonl', '--data-dir', tempDir()]);
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('No crawl is stored') });
});
