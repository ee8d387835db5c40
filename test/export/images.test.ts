import { expect, onTestFinished, test } from 'vitest';
import { writeFolder } from '../../src/export/folder/write-folder.ts';
import { createImageFetcher, type ImageFetcher, type ImageSettings } from '../../src/export/image-fetcher.ts';
import { MARKDOWN_FILES } from '../../src/export/markdown/markdown.ts';
import { hang, redirect, send, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { filesIn, pageSet } from './pages.ts';

const GIF = send(200, 'application/octet-stream', 'GIF89a');
const { signal } = new AbortController();

async function fetcher(settings: Partial<ImageSettings> = {}): Promise<{ images: ImageFetcher; warnings: string[] }> {
  const warnings: string[] = [];
  const all = { userAgent: 'tester', insecure: false, credentials: {}, timeoutMs: 30_000, ...settings };
  const images = await createImageFetcher(all, { signal, warn: (message) => warnings.push(message) });
  onTestFinished(() => images.close());
  return { images, warnings };
}

test('credentials go to their own origin, and not on with a redirect', async () => {
  const cdn = await serve({ '/a': GIF });
  const site = await serve({ '/a': redirect(cdn.url('/a')) });
  const { images } = await fetcher({ credentials: { [site.origin]: { authorization: 'secret' } } });
  expect(await images.fetch(site.url('/a'), site.url())).toMatchObject({ mediaType: 'image/gif', extension: 'gif' });
  expect(site.requests[0]?.headers).toMatchObject({ authorization: 'secret', 'user-agent': 'tester' });
  expect(cdn.requests[0]?.headers).not.toHaveProperty('authorization');
});

test('a data URL needs no request', async () => {
  const { images } = await fetcher();
  expect(await images.fetch('data:image/svg+xml,%3Csvg%3E%3C/svg%3E', 'http://a.test/')).toMatchObject({
    extension: 'svg',
  });
});

test.for([
  ['HTTP 404', status(404)],
  ['not an image', send(200, 'image/png', '<!doctype html><html><svg></svg>')],
  ['not an http(s) URL', redirect('ftp://127.0.0.1/a.png')],
  ['too many redirects', redirect('/a')],
  ['large', send(200, 'image/gif', Buffer.alloc(21 * 1024 * 1024))],
  ['timed out', hang()],
] as const)('one warning says "%s"', async ([reason, route]) => {
  const site = await serve({ '/a': route });
  const { images, warnings } = await fetcher(reason === 'timed out' ? { timeoutMs: 50 } : {});
  for (const path of ['/', '/other']) expect(await images.fetch(site.url('/a?key=k'), site.url(path))).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining(reason)]);
  expect(warnings.join()).not.toContain('key=k');
});

test('a public page gets no picture from this machine', async () => {
  const site = await serve({ '/a': GIF });
  const { images, warnings } = await fetcher();
  // The page's address is only judged, never requested.
  expect(await images.fetch(site.url('/a'), 'http://192.0.2.1/')).toBeUndefined();
  expect([site.requests, warnings]).toEqual([[], [expect.stringContaining('private host')]]);
});

test('a saved picture outlasts an outage, and goes when no page shows it', async () => {
  const [site, folder] = [await serve({ '/a.png': GIF }), tempDir()];
  const run = async (html: string): Promise<Record<string, string>> => {
    const pages = pageSet({ [site.url('/x/one')]: html, [site.url('/two')]: html });
    await writeFolder(pages, {
      folder,
      format: MARKDOWN_FILES,
      images: (await fetcher()).images,
      signal,
      warn: (message) => expect.fail(message),
    });
    return filesIn(folder);
  };
  const html = `<p><img src="${site.url('/a.png')}" alt="A"><img src="${site.url('/none.png')}" alt="B"></p>`;

  const files = await run(html);
  const [, path = ''] = /!\[A\]\(\.\.\/(_assets\/a-\w+\.gif)\)/.exec(files['x/one.md'] ?? '') ?? [];
  expect([files[path], site.hits('/a.png')]).toEqual(['GIF89a', 1]);
  expect(files['two.md']).toContain(`![A](${path})![B](${site.url('/none.png')})`);

  site.routes['/a.png'] = status(503);
  expect(await run(html)).toEqual(files);
  expect(await run('')).not.toHaveProperty([path]);
});
