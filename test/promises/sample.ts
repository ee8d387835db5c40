import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type CrawlOptions, check, crawl } from '../../src/index.ts';
import { manifest, startApi } from '../service/api.ts';
import { hang, page, type Routes, type Site, serve, status } from '../support/site.ts';

export const DOCS = 'http://docs.example';
export const BLOG = 'http://blog.example';
export const SECRET = 'Bearer sample-secret';

/** In the year 2999, so that no test starts the job. */
export const TRIGGER = { kind: 'cron', params: { expression: '0 0 3 1 1 * 2999', timezone: 'Europe/Berlin' } };

const ROUTES: Routes = {
  [`${DOCS}/`]: page('Home', { links: ['/guide', '/café', '/dead'] }),
  [`${DOCS}/guide`]: page('Guide', {
    head: '<meta name="description" content="How to bake"><meta name="docsearch:version" content="2">',
    body: '<h2 id="ovens">Ovens</h2><p>Heat <a href="/">the oven</a>.</p><pre class="language-sh">bake --now</pre>',
  }),
  [`${DOCS}/caf%C3%A9`]: page('Café', { body: '<p>Crème brûlée, 東京</p>' }),
  [`${BLOG}/`]: page('Blog', { links: ['/first', '/second'] }),
  [`${BLOG}/first`]: page('First post'),
  [`${BLOG}/second`]: page('Second post'),
};

/** A proxy that is both sites, so that what is stored of them holds no port. */
export async function serveSample(): Promise<{ proxy: Site; options: Partial<CrawlOptions> }> {
  const proxy = await serve({ ...ROUTES, '*': status(404) });
  return { proxy, options: { proxy: proxy.origin, ownSite: true, delay: '0', concurrency: 1, maxRetries: 0 } };
}

/** One of all that users store, as this version writes it. */
export async function writeSample(folder: string): Promise<void> {
  const { proxy, options } = await serveSample();
  const dataDir = join(folder, 'data');
  await crawl({ ...options, seeds: [DOCS], dataDir });
  await check({ ...options, seeds: [DOCS], baseline: join(folder, 'baseline.json'), updateBaseline: true });

  proxy.routes[`${BLOG}/second`] = hang();
  const stop = new AbortController();
  void proxy.requested(({ target }) => target === `${BLOG}/second`).then(() => stop.abort());
  await expect(crawl({ ...options, seeds: [BLOG], dataDir, signal: stop.signal })).rejects.toThrow('aborted');

  const api = await startApi({ dataDir });
  const site = await serve({ '/': page('Served') });
  const job = manifest(site.url(), { access: { headers: { Authorization: SECRET } }, publishing: { site: 'served' } });
  const run = await api.run({ ...job, labels: { team: 'web' } });
  await api.until(run.id, 'succeeded');
  await api.done('POST', `/v1/jobs/${run.job_id}/triggers`, TRIGGER);
  await api.close();

  cpSync(new URL('../../examples/search.yml', import.meta.url), join(folder, 'job.yml'));
  // The databases alone must be enough.
  const names = readdirSync(dataDir, { recursive: true, encoding: 'utf8' });
  for (const name of names.filter((other) => /^(\.gitignore|locks)$|-(wal|shm)$/.test(other)))
    rmSync(join(dataDir, name), { recursive: true });
}
