import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { findInstalledBrowser } from '../../src/visit/browser/find-browser.ts';
import { startCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { type Running, startProcess } from '../support/process.ts';
import { app, hang, inTurn, page, redirect, type Site, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { heldIn, numbered, pageRequests, rulesByPath, type Subject, star, subject } from './harness.ts';

const isWindows = process.platform === 'win32';

function startCrawl({ site, dataDir }: Subject, ...args: string[]): Running {
  return startCli([site.origin, '--no-meili', '--data-dir', dataDir, '--concurrency', '1', ...args]);
}

/** Makes the next request for this page hang, and resolves when it has come. */
function stallAt(site: Site, path: string): Promise<void> {
  const route = site.routes[path] ?? status(404);
  return new Promise((resolve) => {
    site.routes[path] = inTurn(() => resolve(), route);
  });
}

interface Process {
  pid: number;
  parent: number;
  command: string;
}

function runningProcesses(): Process[] {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(([, pid, parent, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

function descendantsOf(pid: number | undefined, all: Process[] = runningProcesses()): Process[] {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

async function expectEnded(processes: Process[]): Promise<void> {
  const pids = processes.map(({ pid }) => pid);
  expect(pids).not.toEqual([]);
  await expect.poll(() => runningProcesses().filter(({ pid }) => pids.includes(pid)), { timeout: 20_000 }).toEqual([]);
}

test('a page that spins, never answers or opens dialogs without end costs one page', async () => {
  const { crawl } = await subject({
    ...star(5),
    '/p1': app('Spin', 'for (;;);'),
    '/p2': hang(),
    '/p3': app('Nag', 'for (;;) alert(1);'),
  });
  const { failures, heldPaths } = await crawl({ render: 'always', timeout: '4s', concurrency: 3 });
  expect(rulesByPath(failures)).toEqual({ '/p1': 'timeout', '/p2': 'timeout', '/p3': 'timeout' });
  expect(heldPaths).toEqual(['/', '/p4', '/p5']);
});

describe.skipIf(isWindows)('in a process of its own', () => {
  test('a browser that crashes as it starts is started once more', async () => {
    const browserPath = join(tempDir(), 'browser');
    const real = await findInstalledBrowser({ headed: false });
    const script = `#!/bin/sh\nif [ -e "$0.crashed" ]; then exec '${real}' "$@"; fi\n: > "$0.crashed"\nkill -KILL $$\n`;
    writeFileSync(browserPath, script, { mode: 0o755 });
    const { crawl } = await subject(star(1));
    expect(await crawl({ render: 'always', browserPath })).toMatchObject({ indexed: 2, failures: [] });
    expect(existsSync(`${browserPath}.crashed`)).toBe(true);
  });

  test('a crashed tab and then a killed browser cost no page', async () => {
    const crawled = await subject(star(4));
    const stalls = [stallAt(crawled.site, '/p2'), stallAt(crawled.site, '/p4')];
    const running = startCrawl(crawled, '--render', 'always', '--json');

    await stalls[0];
    const tabs = descendantsOf(running.child.pid).filter(({ command }) => command.includes('--type=renderer'));
    expect(tabs).not.toEqual([]);
    for (const { pid } of tabs) process.kill(pid, 'SIGKILL');
    await stalls[1];
    const browser = descendantsOf(running.child.pid).findLast(
      ({ command }) => command.includes('--remote-debugging-pipe') && !command.includes('--type='),
    );
    if (browser) process.kill(browser.pid, 'SIGKILL');

    const { stdout, stderr } = await running.finished;
    expect(stderr).toContain('The browser has died');
    expect(JSON.parse(stdout)).toMatchObject({ indexed: 5, failures: [] });
  });

  test.for([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ] as const)('%s leaves no browser behind and the index as it was', async ([signal, code]) => {
    const crawled = await subject(star(3));
    const { held, sites } = await crawled.crawl();
    Object.assign(crawled.site.routes, { '/p1': status(404), '/p2': page('Changed') });
    const stalled = stallAt(crawled.site, '/p3');
    const running = startCrawl(crawled, '--render', 'always');
    await stalled;
    const browser = descendantsOf(running.child.pid);
    expect((await running.kill(signal)).code).toBe(code);
    await expectEnded(browser);
    expect(await heldIn(crawled.dataDir, sites)).toEqual(held);
  });

  test('killed twice and resumed, a crawl ends with the documents of an unbroken one', async () => {
    const crawled = await subject({
      ...star(8),
      '/p1': redirect('/moved'),
      '/moved': page('Moved', { links: ['/below'] }),
      '/below': page('Below'),
      '/p2': page('Twin'),
      '/p8': page('Twin'),
      '/p3': status(404),
    });
    const { site, crawl } = crawled;
    const unbroken = await crawl({ dataDir: tempDir() });
    site.requests.length = 0;
    for (const path of ['/p4', '/sitemap.xml', '/p7']) {
      const stalled = stallAt(site, path);
      const running = startCrawl(crawled, '--render', 'never', '--resume');
      await stalled;
      await running.kill('SIGKILL');
    }
    const { held, gone, skipped } = unbroken;
    expect(await crawl({ resume: true })).toMatchObject({ held, gone, skipped, complete: true });
    expect(pageRequests(site).sort()).toEqual([...numbered(8), '/p4', '/p7'].sort());
  });

  test('a disk that takes no more is named', async () => {
    const { site, dataDir } = await subject(star(200));
    const main = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
    const command = [process.execPath, main, site.origin, '--no-meili', '--render', 'never', '--data-dir', dataDir];
    const { code, stderr } = await startProcess('sh', ['-c', 'ulimit -f 400; exec "$@"', 'sh', ...command]).finished;
    expect(stderr).toContain(`The disk that holds ${dataDir} is full`);
    expect(code).toBe(3);
  });
});

test('a second run on a site is refused while the first goes on', async () => {
  const { site, crawl } = await subject(star(1));
  const first = new AbortController();
  const stalled = stallAt(site, '/p1');
  const crawling = crawl({ signal: first.signal });
  await stalled;
  await expect(crawl({ seeds: [site.url('/p1')] })).rejects.toMatchObject({ code: 'locked' });
  first.abort(new Error('enough'));
  await expect(crawling).rejects.toThrow('enough');
  expect((await crawl({ resume: true })).indexed).toBe(2);
});

test('a resumed run that finds the site down keeps its progress', async () => {
  const { site, crawl } = await subject(star(3));
  await crawl({ maxPages: 3 });
  site.routes['/robots.txt'] = status(503);
  expect((await crawl({ resume: true })).status).toBe('nothing-indexed');
  site.routes = star(3);
  expect((await crawl({ resume: true })).indexed).toBe(4);
  expect(pageRequests(site).sort()).toEqual(numbered(3));
});

test.for(['.', 'runs'])('a damaged database in %s is named', async (folder) => {
  const { dataDir, crawl } = await subject(star(2));
  await crawl({ maxPages: 2 });
  const damaged = tempDir();
  mkdirSync(join(damaged, folder), { recursive: true });
  for (const name of readdirSync(join(dataDir, folder)).filter((file) => file.endsWith('.db'))) {
    writeFileSync(join(damaged, folder, name), 'not a database '.repeat(500));
  }
  const message = expect.stringContaining(`${damaged} is damaged`);
  await expect(crawl({ dataDir: damaged, resume: true })).rejects.toMatchObject({ code: 'store', message });
});

test('a Meilisearch that dies during the crawl leaves the embedded index as it was, and the run resumable', async () => {
  const { url: meiliUrl, key: meiliKey, kill } = await startMeili();
  const { site, dataDir, crawl } = await subject(star(2));
  const { held, sites } = await crawl();
  site.routes['/p2'] = () => kill().then(() => status(404));
  await expect(crawl({ meiliUrl, meiliKey })).rejects.toMatchObject({ code: 'index' });
  expect(await heldIn(dataDir, sites)).toEqual(held);
  expect((await crawl({ resume: true })).heldPaths).toEqual(['/', '/p1']);
  // Once in each of the two crawls, and once as the canary of the second look.
  expect(site.hits('/p1')).toBe(3);
});
