import { describe, expect, test } from 'vitest';
import { delayed, type Handler, hang, htmlDocument, script, send, serve, text } from '../support/site.ts';
import { scripted, shareBrowser } from './browser.ts';

// An idle timeout is a fraction of the time-out.
const { read } = shareBrowser({ timeout: '9s' });

test.for([
  ['script', (url: string) => `<script src="${url}"></script>`],
  ['style sheet', (url: string) => `<link rel="stylesheet" href="${url}">`],
] as const)('a third-party %s that hangs is given up, and not asked for again', async ([, tag]) => {
  const other = await serve({ '*': hang() });
  const site = await serve({ '*': scripted(`say('Late')`, tag(other.url('/widget'))) });

  for (const path of ['/a', '/b']) expect((await read(site, path)).lines).toEqual(['Intro', 'Late']);
  expect(other.hits('/widget')).toBe(1);
});

test('only the first page waits for a request that hangs', async () => {
  const site = await serve({
    '*': scripted(`fetch('/chat?t=' + Date.now()); setTimeout(say, 2900, 'Late')`),
    '/chat': hang(),
  });

  const [first, second] = [await read(site, '/a'), await read(site, '/b')];
  expect(first.lines).toEqual(['Intro', 'Late']);
  expect(second.lines).toEqual(first.lines);
  // No timer is run early while a request is waited for.
  expect(first.visit.wait?.skippedMs).toBe(0);
  expect(second.visit.wait?.skippedMs).toBeGreaterThan(0);
});

test('an event stream that only sends heartbeats lets the page go', async () => {
  const beat: Handler = (_req, res) => {
    res.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: news\ndata: Late\n\n');
    const timer = setInterval(() => res.write('data: beat\n\n'), 50);
    res.on('close', () => clearInterval(timer));
  };
  const site = await serve({
    '/': scripted(`new EventSource('/events').addEventListener('news', (e) => say(e.data))`),
    '/events': beat,
  });
  expect((await read(site)).lines).toEqual(['Intro', 'Late']);
});

test('a worker is not waited for once its frame is gone', async () => {
  const site = await serve({
    '/': htmlDocument('Page', '<p>Intro</p><iframe src="/frame" onload="this.remove()"></iframe>'),
    '/frame': htmlDocument('Frame', `<script>new Worker('/w.js')</script>`),
    '/w.js': script(''),
  });
  const { wait } = (await read(site)).visit;
  expect(wait).toMatchObject({ awaited: { worker: 1 }, open: [] });
});

test('a placeholder waits for its data beyond the usual idle timeout', async () => {
  const site = await serve({
    '/': scripted(`const p = say('Loading…'); p.textContent = await get('/d')`),
    '/d': delayed(3500, text('Late')),
  });
  expect((await read(site)).lines).toEqual(['Intro', 'Late']);
});

describe('with a selector to wait for', () => {
  const browser = shareBrowser({ waitFor: '.ready', timeout: '4s' });

  test('a page that never shows it fails, and the reason names it', async () => {
    const visit = await browser.visit(await serve({ '/': htmlDocument('Never', 'Intro') }));
    expect(visit).toMatchObject({ kind: 'failed', rule: 'timeout', reason: expect.stringContaining('.ready') });
  });

  test('so does one in which no script may run', async () => {
    const sandboxed = (body: string) =>
      send(200, 'text/html', htmlDocument('Page', body), { 'content-security-policy': 'sandbox' });
    const site = await serve({ '/': sandboxed('Intro'), '/ready': sandboxed('<p class="ready">Ready</p>') });
    expect(await browser.visit(site)).toMatchObject({ rule: 'timeout', reason: expect.stringContaining('.ready') });
    expect((await browser.read(site, '/ready')).lines).toEqual(['Ready']);
  });

  test('a page is waited for beyond its near timers', async () => {
    const home = scripted(`setTimeout(() => say('Late').className = 'ready', 8000)`);
    expect(await browser.linesOf(home)).toEqual(['Intro', 'Late']);
  });
});
