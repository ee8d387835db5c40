import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { app, type Handler, page, redirect, send, status, text } from '../support/site.ts';
import { rulesByPath, star, subject } from './harness.ts';

const endless: Handler = (_req, res) => {
  const chunk = `<!-- ${'x'.repeat(2 ** 20)} -->`;
  res.writeHead(200, { 'content-type': 'text/html' }).on('drain', () => res.write(chunk));
  res.write(chunk);
};

test.for(['never', 'always'] as const)('with --render %s, a page past a limit costs only itself', async (render) => {
  const bomb = gzipSync(`<!-- ${' '.repeat(2 * LIMITS.pageBytes)} -->`);
  const manyNodes = `main.hidden = true; main.innerHTML = '<!---->'.repeat(${LIMITS.domNodes})`;
  const nested = `${'<div>'.repeat(4 * LIMITS.domDepth)}At the bottom`;
  const { crawl } = await subject({
    ...star(5),
    '/p1': endless,
    '/p2': send(200, 'text/html', bomb, { 'content-encoding': 'gzip' }),
    '/p3': render === 'never' ? page('Many', { body: '<br>'.repeat(LIMITS.domNodes) }) : app('Many', manyNodes),
    '/p4': ({ url = '' }) => redirect(`/p4?hop=${Number(url.split('=')[1] ?? 0) + 1}`),
    '/p5': page('Deep', { body: nested }),
  });
  const { failures, heldPaths } = await crawl({ render, timeout: '90s' });
  expect(rulesByPath(failures)).toMatchObject({ '/p1': 'too-large', '/p2': 'too-large', '/p3': 'too-large' });
  expect(failures[3]?.reason).toMatch(/redirects/);
  expect(heldPaths).toEqual(['/', '/p5']);
});

test('URLs past a limit are not requested', async () => {
  const upTo = (count: number): number[] => Array.from({ length: count + 1 }, (_, index) => index);
  const links = {
    [`/${'x'.repeat(LIMITS.urlLength)}`]: 'url-length',
    [`/${upTo(LIMITS.pathDepth).join('/')}`]: 'trap',
    ['/a'.repeat(LIMITS.segmentRepeats + 1)]: 'trap',
    [`/q?k${upTo(LIMITS.queryParameters).join('=1&k')}=1`]: 'trap',
  };
  const { site, crawl } = await subject({ '/': page('Home', { links: Object.keys(links) }) });
  const { skipped, complete } = await crawl();
  expect([rulesByPath(skipped), complete]).toEqual([links, false]);
  expect(site.requests.filter(({ target }) => target in links)).toEqual([]);
});

test('endless links end at their limit, and many queries on one path are no trap', async () => {
  const links = Array.from({ length: LIMITS.linksPerPage + 1 }, (_, index) =>
    index <= 6000 ? `/day?n=${index}` : `//elsewhere.invalid/${index}`,
  );
  const { crawl } = await subject({ '/': page('Home', { links }) });
  const { skipped, incompleteBecause } = await crawl({ maxPages: 1 });
  expect(skipped).toEqual([]);
  expect(incompleteBecause).toContain(`a page has more than ${LIMITS.linksPerPage} links`);
});

test('an endless robots.txt holds as far as it is read, and an oversized sitemap is unreadable', async () => {
  const { crawl } = await subject({
    ...star(2),
    '/robots.txt': text(`User-agent: *\nDisallow: /p1\n${'# more\n'.repeat(LIMITS.robotsBytes)}Disallow: /p2\n`),
    '/sitemap.xml': send(200, 'application/gzip', gzipSync(`<urlset>${' '.repeat(LIMITS.sitemapBytes)}</urlset>`)),
    '*': status(404),
  });
  expect(await crawl()).toMatchObject({
    heldPaths: ['/', '/p2'],
    incompleteBecause: [expect.stringContaining('sitemap.xml could not be read')],
  });
});
