import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGEFIND_VERSION } from '../../src/export/search-box/load-pagefind.ts';
import { type CrawlOptions, crawl } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const TOKEN = 'a-token-of-some-length';

/** Two public sites and one that was read signed in. Each has a page on zeppelins. */
async function threeSites(options: Partial<CrawlOptions> = {}) {
  const dataDir = tempDir();
  const origins: string[] = [];
  for (const headers of [{}, {}, { authorization: 'Bearer secret' }] as Record<string, string>[]) {
    const { origin } = await serve({ '/': page('Zeppelin') });
    await crawl({ seeds: [origin], render: 'never', headers, dataDir, ...options });
    origins.push(origin);
  }
  const [own = '', other = '', signedIn = ''] = origins;
  return { dataDir, own, other, signedIn };
}

async function startServe(flags: string[]) {
  const [server] = await startCli(['serve', '--port', '0', '--token', TOKEN, ...flags]).printed(/http:\/\/127[^/]+/);
  return (path: string, origin: string) =>
    fetch(server + path, { headers: { origin, 'sec-fetch-site': 'cross-site' } });
}

const urlsIn = async (response: Response): Promise<string[]> =>
  ((await response.json()) as { hits: { url: string }[] }).hits.map(({ url }) => url);

test.for(['the embedded index', 'Meilisearch'])(
  'from %s, serve gives a site its own public hits and nothing else',
  async (engine) => {
    const meili = engine === 'Meilisearch' ? await startMeili() : undefined;
    const { dataDir, own, other, signedIn } = await threeSites(meili && { meiliUrl: meili.url, meiliKey: meili.key });
    const flags = meili ? ['--meili-url', meili.url, '--meili-key', meili.key] : ['--no-meili', '--data-dir', dataDir];
    const ask = await startServe(flags);

    const answer = await ask(`/api/search?q=zeppelin&site=${other}`, own);
    expect(answer.headers.get('access-control-allow-origin')).toBe(own);
    expect(await urlsIn(answer)).toEqual([`${own}/`]);
    expect(await urlsIn(await ask('/api/search?q=zeppelin', signedIn))).toEqual([]);
    expect((await ask('/api/search?q=zeppelin', 'https://stranger.example')).status).toBe(403);
    for (const path of ['/', '/api/search/index', '/api/map', '/v1/jobs', '/metrics']) {
      const { status, headers } = await ask(path, own);
      expect([status, headers.get('access-control-allow-origin')], path).toEqual([403, null]);
    }

    const consenting = await startServe([...flags, '--publish-private']);
    expect(await urlsIn(await consenting('/api/search?q=zeppelin', signedIn))).toEqual([`${signedIn}/`]);
  },
);

test('a server with a token does not give away a site on a private network', async () => {
  const [{ origin }, dataDir, intranet] = [await serve({ '/': page('Zeppelin') }), tempDir(), 'http://10.1.2.3'];
  await crawl({ seeds: [origin], render: 'never', publicUrl: intranet, site: 'wiki', dataDir });
  const flags = ['--no-meili', '--data-dir', dataDir];
  expect((await (await startServe(flags))('/api/search?q=zeppelin', intranet)).status).toBe(403);
  const consenting = await startServe([...flags, '--publish-private']);
  expect(await urlsIn(await consenting('/api/search?q=zeppelin', intranet))).toEqual([`${intranet}/`]);
});

test('the export asks which site, wants consent for a signed-in one, and replaces only its own files', async () => {
  const { dataDir, own, other, signedIn } = await threeSites();
  const folder = join(tempDir(), 'box');
  const run = (...flags: string[]) => runCli(['export', 'search-box', '-o', folder, '--data-dir', dataDir, ...flags]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('Give --site') });
  expect(await run('--site', signedIn)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--publish-private'),
  });
  expect(existsSync(folder)).toBe(false);

  mkdirSync(folder);
  writeFileSync(join(folder, 'mine.txt'), 'mine');
  expect(await run('--site', signedIn, '--publish-private')).toMatchObject({ code: 0 });
  const before = readdirSync(join(folder, 'pages'));
  expect((await run('--site', own)).stdout).toContain('<script src="/box/search-box.js" defer></script>');
  expect(readdirSync(join(folder, 'pages')).filter((name) => !before.includes(name))).toHaveLength(1);
  expect(readdirSync(join(folder, 'pages'))).toHaveLength(1);
  expect(readFileSync(join(folder, 'mine.txt'), 'utf8')).toBe('mine');

  const taken = tempDir();
  writeFileSync(join(taken, 'index.json'), 'mine');
  expect(await run('--site', other, '-o', taken)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a file of yours'),
  });
});

test('the key in the tag searches the public pages of one site, and can do nothing else', async () => {
  const meili = await startMeili();
  const { own, signedIn } = await threeSites({ meiliUrl: meili.url, meiliKey: meili.key });
  const run = (site: string) =>
    runCli(['export', 'search-box', '--meili-url', meili.url, '--meili-key', meili.key, '--site', site]);
  expect((await run(signedIn)).code).toBe(2);

  const { stdout } = await run(own);
  expect(stdout).not.toContain(meili.key);
  const headers = { authorization: `Bearer ${/data-key="(.*?)"/.exec(stdout)?.[1]}` };
  expect(await urlsIn(await fetch(`${meili.url}/indexes/pages/search?q=zeppelin`, { headers }))).toEqual([`${own}/`]);
  for (const path of ['/indexes/pages/documents', '/keys'])
    expect((await fetch(meili.url + path, { headers })).status).toBe(403);
  expect((await run(own)).stdout).toBe(stdout);
});

test('the summary of a first crawl names the next step, and that of a later one does not', async () => {
  const [{ origin }, cwd] = [await serve({ '/': page('Home') }), tempDir()];
  const run = async () => (await runCli([origin, '--render', 'never', '--no-meili'], { cwd })).stdout;
  expect(await run()).toContain('render-crawl export search-box');
  expect(await run()).not.toContain('Next');
});

test('the Pagefind that is fetched on first use is the one that is tested', () => {
  const { devDependencies, peerDependencies } = JSON.parse(
    readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
  );
  expect([devDependencies.pagefind, peerDependencies.pagefind]).toEqual([PAGEFIND_VERSION, PAGEFIND_VERSION]);
});
