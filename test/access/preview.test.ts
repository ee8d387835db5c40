import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { star, subject } from '../crawl/harness.ts';
import { listen } from '../support/ports.ts';
import { hangUp, inTurn, page, serve, sitemap, status, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { published } from './locks.ts';

test('the crawl waits until the deploy answers', async () => {
  const { site, crawl } = await subject({ ...star(1), '/': inTurn(hangUp(), status(502), status(404), star(1)['/']!) });

  const result = await crawl({ waitForServer: '30s' });

  expect(result.heldPaths).toEqual(['/', '/p1']);
  expect(site.requests.findIndex(({ path }) => path === '/robots.txt')).toBe(4);
  expect(result.notices).toContain(`Waiting for ${site.origin} (HTTP 502).`);
});

test('a deploy that never comes up is named, and nothing is indexed', async () => {
  const { site, crawl } = await subject({ '*': status(503) });

  const result = await crawl({ waitForServer: '300ms' });

  expect(result.status).toBe('nothing-indexed');
  expect(result.notices).toContain(`${site.origin} was not up after 0.3 s (HTTP 503).`);
});

test('a self-signed certificate takes --insecure', async () => {
  const pem = join(tempDir(), 'site.pem');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=preview -days 1';
  execFileSync('openssl', [...request.split(' '), '-keyout', `${pem}.key`, '-out', pem], { stdio: 'ignore' });
  const { site, crawl } = await subject(star(1));
  const server = createServer({ key: readFileSync(`${pem}.key`), cert: readFileSync(pem) }, (req, res) =>
    site.server.emit('request', req, res),
  );
  onTestFinished(() => server.close().closeAllConnections());
  const seeds = [`https://127.0.0.1:${await listen(server)}`];

  expect((await crawl({ seeds })).problem).toContain('--insecure accepts it');
  expect((await crawl({ seeds, insecure: true, render: 'always', basicAuth: 'ann:outer-pw-1' })).heldPaths).toEqual([
    '/',
    '/p1',
  ]);
});

test('a preview is indexed under its production addresses, which its links and sitemap use', async () => {
  const live = (await serve({})).origin.replace('127.0.0.1', 'production.localhost');
  const { crawl, dataDir } = await subject({
    '/': page('Home', { links: [`${live}/a`], head: `<link rel="canonical" href="${live}/">` }),
    '/robots.txt': text(`Sitemap: ${live}/map.xml`),
    '/map.xml': sitemap([`${live}/b`]),
    '/a': page('A'),
    '/b': page('B'),
  });

  const result = await crawl({ publicUrl: live });

  const documents = await published(dataDir, result);
  expect(documents.match(/(?<="url":")[^"]+/g)?.sort()).toEqual([`${live}/`, `${live}/a`, `${live}/b`]);
  expect(documents).not.toContain('127.0.0.1');
});
