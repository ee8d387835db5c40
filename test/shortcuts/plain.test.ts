import { expect, test } from 'vitest';
import { numbered } from '../crawl/harness.ts';
import { css, page, type Routes, redirect, script, send } from '../support/site.ts';
import { bothWays } from './both-ways.ts';

const PAGES = numbered(30);
const HEAD = '<link rel="stylesheet" href="/site.css"><script defer src="/site.js"></script>';

function site(bodies: Record<string, string>, styles = '', code = ''): Routes {
  const pageAt = (path: string) =>
    page(`Page ${path}`, { head: HEAD, body: `<p>All about ${path}.</p>${bodies[path] ?? ''}` });
  return {
    '/': page('Home', { head: HEAD, links: PAGES }),
    '/site.css': css(styles),
    '/site.js': script(code),
    ...Object.fromEntries(PAGES.map((path) => [path, pageAt(path)])),
  };
}

test('server-rendered pages are read without a browser, with the marks that their styles give', async () => {
  const body = '<div class="row"><span>left</span><span>right</span></div><p class="note">hidden</p>';
  const routes = site(
    Object.fromEntries(PAGES.map((path) => [path, body])),
    '.row { display: flex } main .note { display: none }',
  );
  expect((await bothWays(routes, 31)).paths.plain).toBeGreaterThan(20);
});

test('icon fonts and unselectable numbers are learned, also where a wrapper sets them', async () => {
  const body = (wrapper: string): string =>
    `<p class="${wrapper}"><span>home</span></p><pre><span class="${wrapper}"><i>1</i></span> one</pre><noscript>Off</noscript>`;
  const bodies = Object.fromEntries(PAGES.map((path, index) => [path, body(index % 3 === 2 ? 'deco' : 'text')]));
  const routes = site(bodies, '.deco { font-family: "Material Icons"; user-select: none }');
  expect((await bothWays(routes, 31)).paths.plain).toBeGreaterThan(8);
});

test('a button that shows more sends its page to the browser, though one that is built alike shows nothing', async () => {
  const bodies = Object.fromEntries(
    PAGES.map((path) => [path, `<button>${path === '/p25' ? 'More' : 'Share'}</button>`]),
  );
  const code = `onclick = ({ target }) => { if (target.textContent === 'More') target.outerHTML = '<p>The rest</p>'; }`;
  expect((await bothWays(site(bodies, '', code), 31)).paths.plain).toBeGreaterThan(20);
});

test('text that a variable hides is not read, however far above and by how many steps it is set', async () => {
  const box = (attribute: string): string => `<div ${attribute}><div><p class="note">Supported</p></div></div>`;
  const bodies = {
    ...Object.fromEntries(PAGES.map((path) => [path, box('')])),
    '/p21': box('class="old"'),
    '/p27': box('style="--state: none"'),
  };
  const styles = '.note { --show: var(--state, block); display: var(--show) } .old { --state: none }';
  expect((await bothWays(site(bodies, styles), 31)).paths.plain).toBeGreaterThan(8);
});

test('a page with a query runs its scripts', async () => {
  const links = ['mac', 'bsd'].map((os) => `<a href="/p3?os=${os}">Link</a>`).join('');
  const code = `document.querySelector('main').append(location.href.split('?')[1] ?? '')`;
  expect((await bothWays(site({ '/p30': links }, '', code), 33)).paths.plain).toBeGreaterThan(8);
});

test('whatever is new in a page sends that page to the browser', async () => {
  const bodies = {
    '/p8': '<p class="draft">hidden by a class</p>',
    '/p10': '<p id="aside">hidden by its id</p>',
    '/p11': '<ul><li>first</li><li>hidden by its place</li></ul>',
    '/p12': '<p data-state="off">hidden by an attribute</p>',
    '/p13': '<p class="needs-no-script">hidden once a script has run</p>',
    '/p14': '<p style="font-size: 0">hidden by its size</p>',
    '/p17': '<div class="weather"></div>',
    '/p18': '<p>Price: <span data-price="7">ask</span></p>',
    '/p19': '<x-greeting></x-greeting>',
    '/p20': '<iframe srcdoc="<p>framed</p>"></iframe>',
    '/p21': '<div><template shadowrootmode="open">shadowed</template>unslotted</div>',
    '/p22': '<p class="injected">hidden by a style that a script adds</p>',
  };
  const styles = '.draft, #aside, li + li, [data-state=off], .js .needs-no-script { display: none }';
  const code = `
    document.documentElement.classList.add('js');
    document.head.insertAdjacentHTML('beforeend', '<style>.injected { display: none }</style>');
    document.querySelector('.weather')?.append('Sunny');
    for (const price of document.querySelectorAll('[data-price]')) price.textContent = price.dataset.price;
    customElements.define('x-greeting', class extends HTMLElement { connectedCallback() { this.append('Hello'); } });
    if (location.pathname === '/p25') document.querySelector('main').append('Special');`;
  const routes = site(bodies, styles, code);
  routes['/p27'] = send(200, 'text/html', page('Café', { head: HEAD }).replace('<meta charset="utf-8">', ''));
  const sandboxed = page('Upload', {
    head: HEAD,
    body: '<p>All about uploads.</p><noscript>No script runs</noscript>',
  });
  routes['/p28'] = send(200, 'text/html', sandboxed, { 'content-security-policy': 'img-src *; sandbox' });
  expect((await bothWays(routes, 31)).paths.plain).toBeGreaterThan(4);
});

test('a script that asks for data by the address keeps its template in the browser', async () => {
  const code = `fetch('/notes' + location.pathname).then((r) => (r.ok ? r.text() : '')).then((text) => document.querySelector('main').append(text))`;
  const routes = { ...site({}, '', code), '/notes/p26': send(200, 'text/plain', 'A rare note') };
  expect((await bothWays(routes, 31)).paths.plain).toBe(0);
});

test('a page that a script finds by tag, attribute, pattern, folder or shared data goes to the browser', async () => {
  const bodies = {
    '/p20': '<p><time>then</time></p>',
    '/p21': '<p><span title="spelled out">short</span></p>',
    '/p22': '<p><a href="/old/page">More</a></p>',
  };
  const code = `
    const say = (words) => document.querySelector('main').append(words);
    for (const time of document.querySelectorAll('main time')) time.append(' and now');
    for (const short of document.querySelectorAll('[title]')) short.append(short.title);
    if (/p24$/.test(location.pathname)) say('Matched');
    if (location.pathname.startsWith('/old/')) say('Outdated');
    fetch('/notes.json').then((r) => r.json()).then((notes) => say(notes[location.pathname] ?? ''));`;
  const routes = site(bodies, '', code);
  routes['/notes.json'] = send(200, 'application/json', '{"/p26":"A rare note"}');
  routes['/old/page'] = page('Old', { head: HEAD, body: '<p>All about the past.</p>' });
  expect((await bothWays(routes, 32)).paths.plain).toBeGreaterThan(10);
});

test('a server that tells browsers more is not read without one', async () => {
  const routes = site({});
  for (const path of PAGES)
    routes[path] = (req) => page(path, { head: HEAD, body: `<p>Asked for ${req.headers['sec-fetch-dest']}</p>` });
  expect((await bothWays(routes, 31)).paths.plain).toBe(0);
});

test('a style sheet that only the browser gets keeps its template there', async () => {
  const routes = site({ '/p25': '<p class="draft">hidden</p>' });
  routes['/site.css'] = (req) => (req.headers.referer ? css('.draft { display: none }') : send(403, 'text/plain', ''));
  await bothWays(routes, 31);
});

const usually = (body: string): Record<string, string> => Object.fromEntries(PAGES.map((path) => [path, body]));
const each = (selector: string, action: string): string =>
  `for (const el of document.querySelectorAll('${selector}')) { ${action} }`;

// The odd page is built of the same elements as all others, and comes after the last audit.
test.each([
  [
    'a word in its text',
    '<p class="t">Fine.</p>',
    '<p class="t">v %V%</p>',
    each('.t', `el.textContent = el.textContent.replace('%V%', '4.2')`),
  ],
  [
    'a pattern in its text',
    '<p class="t">Fine.</p>',
    '<p class="t">:tea:</p>',
    each('.t', `el.innerHTML = el.innerHTML.replace(/:(\\w+):/g, 'a cup of $1')`),
  ],
  [
    'a key of a table',
    '<abbr>nothing</abbr>',
    '<abbr>rsvp</abbr>',
    each('abbr', `el.append({ rsvp: ' please answer' }[el.textContent] ?? '')`),
  ],
  [
    'the length of a text',
    '<p class="t">Short.</p>',
    `<p class="t">${'Long. '.repeat(30)}</p>`,
    each('.t', `if (el.textContent.length > 90) el.textContent = 'Cut short'`),
  ],
  [
    'a date',
    '<p data-until="2999-01-01">Offer</p>',
    '<p data-until="2001-01-01">Offer</p>',
    each('[data-until]', `if (new Date(el.dataset.until) < new Date()) el.append(' has ended')`),
  ],
  [
    'a number',
    '<p data-stock="5">Item</p>',
    '<p data-stock="0">Item</p>',
    each('[data-stock]', `if (el.getAttribute('data-stock') < 1) el.append(' is sold out')`),
  ],
  [
    'how many there are',
    '<h2>One</h2>',
    '<h2>One</h2>'.repeat(5),
    `if (document.querySelectorAll('h2').length > 3) document.querySelector('h1').after('Contents')`,
  ],
  [
    'a text that it walks to',
    '<p>Fine.</p>',
    '<p>2 $$ 2</p>',
    `for (const walker = document.createTreeWalker(document.body, 4); walker.nextNode(); ) walker.currentNode.data = walker.currentNode.data.replace('$$', 'times')`,
  ],
])('a page that a shared script picks out by %s runs that script', async (_, usual, odd, code) => {
  const routes = site({ ...usually(usual), '/p27': odd }, '', code);
  expect((await bothWays(routes, 31)).paths.plain).toBeGreaterThan(8);
});

test('a library that looks for names made from the clock does not cost the shortcut', async () => {
  const routes = site({}, '', `document.getElementById('probe' + Date.now())`);
  expect((await bothWays(routes, 31)).paths.plain).toBeGreaterThan(20);
});

test('pages behind a redirect, and dead links, are read without a browser', async () => {
  const dead = numbered(20).map((path) => `/old${path}`);
  const routes = { ...site({}), '/': page('Home', { head: HEAD, links: [...PAGES, ...dead] }) };
  for (const path of PAGES)
    Object.assign(routes, { [`${path}/`]: routes[path as keyof typeof routes], [path]: redirect(`${path}/`, 301) });
  expect((await bothWays(routes, 31)).paths.full).toBeLessThan(15);
});
