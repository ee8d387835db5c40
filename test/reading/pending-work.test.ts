import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import * as answers from '../support/site.ts';
import { scripted, shareBrowser } from './browser.ts';

const { css, delayed, html, htmlDocument, inTurn, page, script, serve, status, text } = answers;
const { read, visit, linesOf } = shareBrowser();
const late = delayed(150, text('Late'));

function inPieces(type: string, ...pieces: string[]): answers.Handler {
  return async (_req, res) => {
    res.writeHead(200, { 'content-type': type }).flushHeaders();
    for (const piece of pieces) res.write(await sleep(150, piece));
    res.end();
  };
}

describe('a page is read after', () => {
  test.for<[string, string, answers.Routes?]>([
    ['a body that comes in pieces', `say(await get('/d'))`, { '/d': inPieces('text/plain', 'La', 'te') }],
    [
      'a piped stream',
      `let all = ''; for await (const piece of (await fetch('/d')).body.pipeThrough(new TextDecoderStream())) all += piece; say(all)`,
      { '/d': inPieces('application/x-ndjson', 'L', 'a', 'te') },
    ],
    [
      'an XMLHttpRequest',
      `const r = new XMLHttpRequest(); r.onload = () => say(r.responseText); r.open('GET', '/d'); r.send()`,
      { '/d': late },
    ],
    [
      'retries with back-off',
      `for (let wait = 1000; ; wait *= 2) { const r = await fetch('/d'); if (r.ok) { say(await r.text()); break; } await new Promise((go) => setTimeout(go, wait)); }`,
      { '/d': inTurn(status(503), status(503), status(503), late) },
    ],
    [
      'a job that is polled until it is ready',
      `const ask = async () => { const t = await get('/d'); t ? say(t) : setTimeout(ask, 300); }; ask()`,
      { '/d': inTurn(text(''), ...Array.from({ length: 7 }, () => text('')), late) },
    ],
    [
      'a debounce that reads the clock',
      `const from = [Date.now(), +new Date(), performance.now()];
       setTimeout(() => [Date.now(), +new Date(), performance.now()].every((now, i) => now - from[i] >= 2999) && say('Late'), 3000)`,
    ],
    [
      'a loop of frames that reads the clock',
      `const from = performance.now(); requestAnimationFrame(function step(now) { now - from > 1500 ? say('Late') : requestAnimationFrame(step); })`,
    ],
    ['a countdown', `let n = 20; const id = setInterval(() => --n || (clearInterval(id), say('Late')), 100)`],
    ['a timer given as text', `window.say = say; setTimeout("say('Late')", 2000)`],
    [
      'animations that take no time',
      `const step = (left) => { main.animate([], 0).onfinish = () => (left ? step(left - 1) : say('Late')); }; step(5)`,
    ],
    ['a delayed task', `scheduler.postTask(() => say('Late'), { delay: 300 })`],
    [
      'a transition',
      `main.style.transition = 'margin 2s'; main.offsetTop; main.style.margin = '9px'; main.addEventListener('transitionend', () => say('Late'), { once: true })`,
    ],
    ['a scripted animation', `await main.animate({ opacity: [0, 1] }, 3000).finished; say('Late')`],
    ['a resize observer', `const o = new ResizeObserver(() => { o.disconnect(); say('Late'); }); o.observe(main)`],
    [
      'IndexedDB',
      `const open = indexedDB.open('db'); open.onupgradeneeded = () => open.result.createObjectStore('s').put('Late', 1);
       open.onsuccess = () => { open.result.transaction('s').objectStore('s').get(1).onsuccess = (e) => say(e.target.result); }`,
    ],
    [
      'a chain of port messages',
      `const { port1, port2 } = new MessageChannel(); port1.onmessage = ({ data }) => data ? port2.postMessage(data - 1) : say('Late'); port2.postMessage(500)`,
    ],
    [
      'a broadcast',
      `new BroadcastChannel('c').onmessage = (e) => say(e.data); new BroadcastChannel('c').postMessage('Late')`,
    ],
    ['a lock', `navigator.locks.request('l', async () => say(await get('/d')))`, { '/d': late }],
    [
      'a worker that fetches',
      `const w = new Worker('/w.js'); w.onmessage = (e) => { say(e.data); w.terminate(); }; w.postMessage('/d')`,
      { '/w.js': script('onmessage = async (e) => postMessage(await (await fetch(e.data)).text())'), '/d': late },
    ],
    [
      'an added script',
      `window.say = say; document.head.append(Object.assign(document.createElement('script'), { src: '/s.js' }))`,
      { '/s.js': delayed(150, script(`say('Late')`)) },
    ],
    [
      'an added style sheet',
      `document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: '/s.css', onload: () => say('Late') }))`,
      { '/s.css': delayed(150, css('p { margin: 0 }')) },
    ],
    [
      'a retry after a dropped connection',
      `const ask = () => get('/d').then(say, () => setTimeout(ask, 2000)); ask()`,
      { '/d': inTurn(answers.hangUp(), answers.hangUp(), answers.hangUp(), late) },
    ],
    [
      'a timer that is set beside a poll of the same period',
      `const pause = () => new Promise((go) => setTimeout(go, 200));
       (async () => { for (;;) { await pause(); await get('/ping'); } })();
       for (let i = 0; i < 20; i++) await pause(); say('Late')`,
      { '/ping': text('ok') },
    ],
    [
      'the second answer of a worker',
      `const w = new Worker('/w.js'); w.onmessage = (e) => { if (e.data) { say(e.data); w.terminate(); } }`,
      { '/w.js': script(`postMessage(''); setTimeout(postMessage, 300, 'Late')`) },
    ],
    ['a step back in history', `history.pushState(1, ''); onpopstate = () => say('Late'); history.back()`],
    [
      'a question about permissions',
      `await navigator.permissions.query({ name: 'geolocation' }); await navigator.storage.persisted(); say('Late')`,
    ],
    ['a refused position', `navigator.geolocation.getCurrentPosition(() => {}, () => say('Late'))`],
    ['a font that it loads', `await new FontFace('F', 'url(/f.woff2)').load().catch(() => {}); say('Late')`],
    [
      'a compressed body',
      `const packed = new Blob(['Late']).stream().pipeThrough(new CompressionStream('gzip')).pipeThrough(new DecompressionStream('gzip'));
       say(await new Response(packed).text())`,
    ],
    ['its fonts', `await document.fonts.ready; say('Late')`],
    [
      'a wait for a service worker, which is blocked',
      `const r = await navigator.serviceWorker.register('/sw.js'); r.addEventListener('updatefound', () => {}); await r.update(); if (!r.active) say('Late')`,
    ],
  ])('%s', async ([, source, routes]) => {
    expect(await linesOf(scripted(source), routes)).toEqual(['Intro', 'Late']);
  });

  test('the rest of a streamed document', async () => {
    const site = await serve({ '/': inPieces('text/html', '<main><p>Intro</p>', '<p>Late</p></main>') });
    expect((await read(site)).lines).toEqual(['Intro', 'Late']);
  });

  test('the first message of a web socket that stays open', async () => {
    const site = await serve({
      '/': scripted(`new WebSocket('ws://' + location.host).onmessage = (e) => say(e.data)`),
    });
    site.server.on('upgrade', ({ headers }, socket) => {
      const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash('sha1').update(key).digest('base64');
      socket.on('error', () => {});
      socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n`);
      socket.write(`Sec-WebSocket-Accept: ${accept}\r\n\r\n`);
      setTimeout(() => socket.write(Buffer.from('\x81\x04Late', 'latin1')), 200);
    });
    expect((await read(site)).lines).toEqual(['Intro', 'Late']);
  });
});

describe('a page is not held by', () => {
  test.for([
    ['polling on an interval', `setInterval(() => fetch('/ping'), 100)`],
    ['polling in a chain', `(async function ask() { await get('/ping?t=' + Date.now()); setTimeout(ask, 50); })()`],
    ['polling without a pause', `(async () => { for (;;) await get('/ping'); })()`],
    ['polling with a counter', `let n = 0; (async () => { for (;;) await get('/ping?n=' + n++); })()`],
    ['polling that fails', `setInterval(() => fetch('/down'), 100)`],
    ['an endless animation', `main.animate({ rotate: ['0deg', '1deg'] }, { duration: 100, iterations: Infinity })`],
    [
      'an endless loop of frames',
      `(function draw() { main.dataset.n = Math.random(); requestAnimationFrame(draw); })()`,
    ],
    ['an endless loop of timers', `(function spin() { setTimeout(spin); })()`],
  ])('%s', async ([, source]) => {
    const routes = { '/ping': delayed(20, text('ok')), '/down': status(503), '/d': late };
    const site = await serve({ '/': scripted(`${source}; say(await get('/d'))`), ...routes });

    expect((await read(site)).lines).toEqual(['Intro', 'Late']);
    expect(site.requests.length).toBeLessThan(150);
  });
});

describe('what a timer takes away is still read:', () => {
  const STORY = 'The lock keeper opens the gates at dawn and shuts them at dusk. '.repeat(4).trim();

  test.for([
    ['the text', `main.textContent = 'Session expired'`],
    ['the whole document', `document.open(); document.write('Gone'); document.close()`],
    ['the page, by a redirect', `location.href = '/other'`],
    ['the page, by a change of route', `history.pushState(null, '', '/login'); main.textContent = 'Sign in'`],
    ['the text, by hiding it', `main.hidden = true; document.body.append('Subscribe to read on')`],
    ['the page, by a reload', 'location.reload()'],
  ])('%s', async ([, source]) => {
    const home = scripted(`say('${STORY}'); setTimeout(() => { ${source} }, 4000)`);
    expect(await linesOf(home, { '/other': page('Other') })).toEqual(['Intro', STORY]);
  });

  test('but not a placeholder that it replaces', async () => {
    const home = scripted(
      `const p = say('Your figures are being prepared'); setTimeout(() => p.textContent = 'Done', 1500)`,
    );
    expect(await linesOf(home)).toContain('Done');
  });
});

describe('a redirect restarts the wait:', () => {
  test.for<[string, answers.Route]>([
    ['by script', htmlDocument('Old', `<script>location.replace('/new')</script>`)],
    [
      'by a slow timer',
      htmlDocument('Old', `We have moved.<script>setTimeout(() => location = '/new', 3000)</script>`),
    ],
    ['after a request', scripted(`await get('/d'); location.assign('/new')`)],
    ['by a refresh tag', htmlDocument('Old', 'Moved', '<meta http-equiv="refresh" content="0; url=/new">')],
  ])('%s', async ([, home]) => {
    const site = await serve({ '/': home, '/new': scripted(`say(await get('/d'))`), '/d': late });
    const { lines, visit: loaded } = await read(site);

    expect(loaded.address).toBe(site.url('/new'));
    expect(lines).toEqual(['Intro', 'Late']);
  });

  test('until a loop reaches its limit', async () => {
    const site = await serve({ '*': `<script>location = '/' + Math.random()</script>` });
    expect(await visit(site)).toMatchObject({ kind: 'failed', rule: 'redirect-loop' });
  });
});

describe('our code in the page survives', () => {
  const TABS = `<main><p>Intro</p><button role="tab">More</button></main>`;
  const FILL = `const main = document.querySelector('main'), say = (text) => main.appendChild(document.createElement('p')).append(text);
    main.lastChild.onclick = () => say('Clicked');`;
  const READ = ['Intro', 'More', 'Late', 'Clicked'];

  test('a strict content security policy with Trusted Types', async () => {
    const policy = "default-src 'none'; script-src 'self' 'unsafe-eval'; require-trusted-types-for 'script'";
    const site = await serve({
      '/': html(htmlDocument('Strict', `${TABS}<script src="/a.js"></script>`), { 'content-security-policy': policy }),
      '/a.js': script(
        `${FILL} setTimeout(trustedTypes.createPolicy('p', { createScript: (s) => s }).createScript("say('Late')"), 900)`,
      ),
    });
    expect((await read(site)).lines).toEqual(READ);
  });

  test.for([
    [
      'globals',
      `for (const name of 'Promise JSON Map Set WeakMap URL Symbol Reflect Array Object Math Date MutationObserver Node'.split(' ')) window[name] = undefined`,
    ],
    [
      'timers and fetch',
      'setTimeout = clearTimeout = requestAnimationFrame = queueMicrotask = fetch = getComputedStyle = performance.now = broken',
    ],
    [
      'methods of arrays',
      `for (const name of Object.getOwnPropertyNames(Array.prototype)) if (/^[a-z]+$/i.test(name) && name !== 'length' && name !== 'constructor') Array.prototype[name] = broken; Array.from = broken`,
    ],
    [
      'methods of Object, JSON and strings',
      'Object.keys = Object.assign = Object.entries = JSON.stringify = JSON.parse = String.prototype.trim = broken',
    ],
    [
      'the prototypes of everything',
      `Object.prototype.extra = 1; Object.prototype.toJSON = Array.prototype.toJSON = String.prototype.toJSON = () => 'no'`,
    ],
  ])('a page that replaces %s', async ([, source]) => {
    const code = `${FILL} setTimeout(() => say('Late'), 1200); const broken = () => { throw new Error('replaced'); }; ${source}`;
    expect(await linesOf(htmlDocument('Odd', `${TABS}<script>${code}</script>`))).toEqual(READ);
  });

  test('feature detection, and keeps the order of timers', async () => {
    const home = scripted(`
      say([fetch, setTimeout, Date].every((f) => /native code/.test(f)) && new Date() instanceof Date && new Date(0).getTime() === 0);
      setTimeout(say, 2000, 'second'); setTimeout(say, 2000, 'third'); setTimeout(say, 1000, 'first'); clearTimeout(setTimeout(say, 1500, 'never'));`);
    expect(await linesOf(home)).toEqual(['Intro', 'true', 'first', 'second', 'third']);
  });
});

test('no page sees what another left behind', async () => {
  const site = await serve({
    '*': scripted(`
      say([localStorage.seen, sessionStorage.seen, document.cookie, name, (await indexedDB.databases()).length].join());
      localStorage.seen = sessionStorage.seen = document.cookie = name = 'seen=1'; indexedDB.open('seen');`),
  });
  for (const path of ['/a', '/b', '/a']) expect((await read(site, path)).lines).toEqual(['Intro', ',,,,0']);
});

test('nothing is sent to trackers, also where the site hosts them', async () => {
  const site = await serve({
    '/': scripted(`navigator.sendBeacon('/beacon'); new Image().src = '/pixel.gif';
      await Promise.allSettled(['/matomo.php', '/api/7/envelope/', '/_vercel/insights/view'].map((url) => fetch(url, { method: 'POST' }))); say('Late')`),
  });

  expect((await read(site)).lines).toEqual(['Intro', 'Late']);
  expect(site.requests.map(({ path }) => path)).toEqual(['/']);
});
