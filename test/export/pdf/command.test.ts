import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl } from '../../../src/index.ts';
import { runCli } from '../../support/cli.ts';
import { serve } from '../../support/site.ts';
import { tempDir } from '../../support/temp.ts';
import { readBook } from './books.ts';

test('export pdf prints a stored crawl in the order of its sidebar, with its pictures', async () => {
  const sidebar = '<nav><a href="/">Home</a> <a href="/zebra">Zebra</a> <a href="/apple">Apple</a></nav>';
  const page = (title: string, body = ''): string =>
    `<title>${title}</title>${sidebar}<main><h1>${title}</h1><p>All about ${title}.</p>${body}</main>`;
  const site = await serve({
    '/': page('Home', '<p><a href="/apple">Skip ahead</a></p>'),
    '/zebra': page('Zebra', '<img src="/stripes.svg"><img src="/gone.png" alt="A foal">'),
    '/apple': page('Apple'),
    '/stripes.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="40"><text y="20">Stripes</text></svg>',
  });
  const cwd = tempDir();
  await crawl({ seeds: [site.url()], dataDir: join(cwd, '.render-crawl'), render: 'never' });

  const { code, stdout, stderr } = await runCli(['export', 'pdf'], { cwd });
  const file = join('output', 'documentation.pdf');
  expect({ code, stdout }).toEqual({ code: 0, stdout: `Wrote 3 chapters to ${file}\n` });
  expect(stderr).toContain('gone.png');
  const { pages, bookmarks } = await readBook(join(cwd, file));
  expect(bookmarks.map(({ title }) => title)).toEqual(['Home', 'Zebra', 'Apple']);
  expect(pages[3]?.text).toMatch(/Stripes.*A foal/s);
});
