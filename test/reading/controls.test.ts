import { describe, expect, test } from 'vitest';
import { app, delayed, htmlDocument, page, type Routes, serve, status, text } from '../support/site.ts';
import { type Page, shareBrowser } from './browser.ts';

const { read } = shareBrowser();
const rows = (count: number): string[] => Array.from({ length: count }, (_, index) => `Row ${index}`);
const pathsOf = ({ links, visit }: Page): string[] =>
  [...new Set([...links.map(({ url }) => url), ...visit.routes])].map((url) => new URL(url).pathname).sort();

/** A page with a title, `body` under it, and a script that has `$`. */
function withScript(body: string, source: string, around = ''): string {
  const script = `<script>const $ = (selector) => document.querySelector(selector); ${source}</script>`;
  return htmlDocument('Page', `${around}<main><h1>Title</h1>${body}</main>${script}`);
}

async function readHome(home: string, routes: Routes = {}): Promise<Page> {
  return read(await serve({ '/': home, ...routes }));
}

describe('a list is read to its end', () => {
  const ROW = `const row = (i) => '<li>Row ' + i + '</li>'; const three = (n) => [0, 1, 2].map((i) => row(3 * n + i)).join('');`;

  test.for([
    [
      'behind a button in any language',
      '<button>もっと見る</button>',
      `let n = 0; $('button').onclick = async () => { await fetch('/d?' + n); $('ul').insertAdjacentHTML('beforeend', three(++n)); if (n == 9) $('button').remove(); }`,
    ],
    [
      'behind a button that is drawn anew and counts down',
      '<div></div>',
      `let n = 0; const draw = () => $('div').innerHTML = n < 9 ? '<button>Noch ' + (9 - n) + '</button>' : ''; draw();
       $('div').onclick = () => { $('ul').innerHTML += three(++n); draw(); }`,
    ],
    [
      'behind a box that only its cursor gives away',
      '<div style="cursor: pointer">↓</div>',
      `let n = 0; document.addEventListener('click', () => n < 9 && $('ul').insertAdjacentHTML('beforeend', three(++n)))`,
    ],
    [
      'by a pager whose way back comes first',
      '<nav><button disabled>‹</button><button>›</button></nav>',
      `let n = 0; const [back, on] = $('nav').children;
       const turn = (by) => { $('ul').innerHTML = three(n += by); back.disabled = n == 0; on.disabled = n == 9; };
       back.onclick = () => turn(-1); on.onclick = () => turn(1)`,
    ],
    [
      'by page numbers that move along in the same elements',
      '<nav><a href="#">1</a><a href="#">2</a><a href="#">3</a></nav>',
      `$('nav').onclick = (e) => { e.preventDefault(); const n = e.target.textContent - 1; $('ul').innerHTML = three(n);
         [...$('nav').children].forEach((a, i) => a.textContent = Math.min(Math.max(n, 1), 8) + i); }`,
    ],
    [
      'by page numbers that are named in words, after a way back',
      '<div><button id="back">‹</button></div><nav></nav>',
      `let n = 0; const show = (to) => $('ul').innerHTML = three(n = to);
       $('nav').innerHTML = Array.from({ length: 10 }, (_, i) => '<button aria-label="page ' + (i + 1) + '">' + (i + 1) + '</button>').join('');
       $('nav').onclick = (e) => show(e.target.textContent - 1); back.onclick = () => show((n + 9) % 10)`,
    ],
  ] as const)('%s', async ([, control, source]) => {
    const home = withScript(`<ul></ul>${control}`, `${ROW} $('ul').innerHTML = three(0); ${source}`);
    const { lines, visit } = await readHome(home, { '/d': text('') });
    expect(lines.filter((line) => line.startsWith('Row'))).toEqual(rows(30));
    expect(visit.unread?.partly).toBeUndefined();
  });

  test('with what each row of each page unfolds', async () => {
    const home = withScript(
      '<div id="list"></div><button id="on">Next</button>',
      `let n = 0; const names = ['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Hazel'];
       const draw = () => list.innerHTML = names.slice(2 * n, 2 * n + 2).map((name) =>
         '<div><h2>' + name + ', a tree of the northern woods</h2><button aria-expanded="false" id="' + name + '">Details</button></div>').join('');
       draw(); on.onclick = () => { n = Math.min(2, n + 1); draw(); };
       list.onclick = ({ target }) => { target.ariaExpanded = true; target.insertAdjacentHTML('afterend', '<p>About ' + target.id + '</p>'); }`,
    );
    const about = (await readHome(home)).lines.filter((line) => line.startsWith('About'));
    expect(about).toEqual(['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Hazel'].map((name) => `About ${name}`));
  });

  test('in its own order, and without the status line of each page', async () => {
    const home = withScript(
      '<table><thead><tr><th style="cursor: pointer">Name<tbody></table><p role="status"></p><button>›</button>',
      `let n = 0; const all = Array.from({ length: 9 }, (_, i) => '<tr><td>Row ' + i);
       const draw = () => { $('tbody').innerHTML = all.slice(3 * n, 3 * n + 3).join(''); $('p').textContent = 'Page ' + (n + 1); };
       draw(); $('th').onclick = () => { all.reverse(); draw(); }; $('button').onclick = () => { n = Math.min(2, n + 1); draw(); }`,
    );
    expect((await readHome(home)).lines).toEqual(['Title', 'Name', ...rows(9), 'Page 1', '›']);
  });

  test('or as far as the budget goes, and then the page counts as partly read', async () => {
    const home = withScript(
      '<ul></ul><button>More</button>',
      `let n = 0; $('button').onclick = () => $('ul').insertAdjacentHTML('beforeend', '<li><a href="/' + n++ + '">Item</a></li>')`,
    );
    const { links, visit } = await readHome(home);
    expect([links.length, visit.unread?.partly]).toEqual([200, 'presses']);
  });
});

describe('each piece of text stands once, in its place:', () => {
  const FULL = 'A sturdy oak table for six, with two leaves.';

  test.for([
    ['is replaced', '<p>A sturdy oak…</p>', `$('p').textContent = '${FULL}'`],
    [
      'gives way to a hidden copy',
      `<p>A sturdy oak...</p><p hidden>${FULL}</p>`,
      `for (const p of document.querySelectorAll('p')) p.hidden = !p.hidden`,
    ],
  ] as const)('a teaser that %s', async ([, body, unfold]) => {
    const home = withScript(
      `${body}<button>Plus</button><footer>End</footer>`,
      `$('button').onclick = () => { ${unfold}; $('button').textContent = 'Moins'; }`,
    );
    expect((await readHome(home)).lines).toEqual(['Title', FULL, 'Plus', 'End']);
  });

  test.for([
    ['in place', `for (const pre of document.querySelectorAll('pre')) pre.textContent = name + ' ' + pre.id`],
    ['by drawing the page anew', 'draw(name)'],
  ] as const)('tabs that change every section %s', async ([, change]) => {
    const home = withScript(
      '<div role="tablist"><b role="tab" aria-selected="true">Go</b> <b role="tab">C</b> <b role="tab">Zig</b></div><div id="all"></div>',
      `const draw = (name) => all.innerHTML = ['get', 'put', 'list'].map((verb) =>
         '<section><h2>How to ' + verb + '</h2><p>Needs a key</p><p>Returns JSON</p><pre id="' + verb + '">' + name + ' ' + verb + '</pre></section>').join('');
       draw('Go'); $('div').onclick = ({ target: { textContent: name } }) => { ${change} }`,
    );
    const section = (verb: string) => [
      `How to ${verb}`,
      'Needs a key',
      'Returns JSON',
      `Go ${verb}`,
      `C ${verb}`,
      `Zig ${verb}`,
    ];
    expect((await readHome(home)).lines.slice(2)).toEqual(['get', 'put', 'list'].flatMap(section));
  });

  test('on a page so large that only its changed parts are read again', async () => {
    const part = (name: string) => `<section><button>${name}</button><div><p>Row ${name}</p></div></section>`;
    const home = withScript(
      `<style>button:not(.on) + div p { display: none }</style>${['A', 'B', 'C'].map(part).join('')}<div>${'<i></i>'.repeat(12_000)}</div>`,
      `onclick = ({ target }) => target.className = 'on'`,
    );
    expect((await readHome(home)).lines).toEqual(['Title', 'A', 'Row A', 'B', 'Row B', 'C', 'Row C']);
  });

  test('parts that unfold to the same text, or to one that differs by a number', async () => {
    const home = withScript(
      ['GET', 'PUT', 'POST'].map((verb) => `<section><button>${verb}</button></section>`).join(''),
      `onclick = ({ target }) => target.nextSibling ? target.nextSibling.remove() :
         target.insertAdjacentHTML('afterend', '<p>Answers ' + (target.textContent == 'POST' ? 201 : 200) + '</p>')`,
    );
    const { lines } = await readHome(home);
    expect(lines).toEqual(['Title', 'GET', 'Answers 200', 'PUT', 'Answers 200', 'POST', 'Answers 201']);
  });

  test('accordions that close each other only within their group', async () => {
    const home = withScript(
      '<div id="all"></div>',
      `const open = [], groupOf = (i) => Math.min(i, 2);
       const draw = () => all.innerHTML = Array.from({ length: 15 }, (_, i) => '<div><button id="' + i + '" aria-expanded="' + (open[groupOf(i)] == i) + '">Question ' + i + '</button>' +
         (open[groupOf(i)] == i ? '<p>Row ' + i + '</p>' : '') + '</div>').join('');
       draw(); all.onclick = ({ target: { id } }) => { open[groupOf(id)] = id; queueMicrotask(draw); }`,
    );
    expect((await readHome(home)).lines.filter((line) => line.startsWith('Row'))).toEqual(rows(15));
  });
});

describe('a press leaves nothing in the text, and the controls after it are still read, if it', () => {
  const say = (html: string): string => `$('#out').innerHTML = '${html}'`;

  test.for([
    [
      'opens a dialog',
      say('<div role="dialog"><p>Tell us all about yourself and your plans</p><button>Yes</button></div>'),
    ],
    ['opens a popover', say('<p style="position: absolute; z-index: 9">Share this with all of your friends</p>')],
    [
      'is refused a write',
      `fetch('/basket', { method: 'POST' }).catch(() => { ${say('Something went wrong, please try again later')} })`,
    ],
    ['copies', `navigator.clipboard.writeText('x').then(() => { ${say('The command is now in your clipboard')} })`],
    [
      'submits a form',
      `$('form').submit(); $('form').requestSubmit(); ${say('Your message is on its way to our team')}`,
    ],
    ['sends on a socket', `new WebSocket('/live').send('x'); ${say('Your vote has been counted by our team')}`],
    ['goes back', 'history.back()'],
    ['counts', `$('#ask').textContent = 'Helpful to ' + (window.n = (window.n ?? 1) + 1)`],
    ['answers with a remark', `$('#ask').textContent = 'Thank you!'`],
    [
      'translates the page',
      `document.documentElement.lang = 'de'; $('h1').textContent = 'Titel'; ${say('Diese Seite gibt es auch auf Deutsch')}`,
    ],
    ['shows another view', `$('main').innerHTML = '<h1>Settings</h1><p>Choose how the app looks on this device</p>'`],
  ] as const)('%s', async ([, source]) => {
    const site = await serve({
      '/': withScript(
        `<p id="ask">Helpful to 1</p><div><button id="first">⚙</button></div><form action="/sent"></form><div id="out"></div>
         <section><button id="more">More</button></section>`,
        `first.onclick = () => { ${source} }; more.onclick = () => more.outerHTML = '<p>The rest</p>'`,
      ),
    });
    const { lines, visit } = await read(site);
    expect(lines).toEqual(['Title', 'Helpful to 1', '⚙', 'More', 'The rest']);
    expect([visit.routes, visit.unread?.partly]).toEqual([[], undefined]);
    expect(site.requests.filter(({ path, headers }) => path !== '/' && !headers.upgrade)).toEqual([]);
  });
});

test('what looks like an action is not pressed, and an address that looks like one is not followed', async () => {
  const site = await serve({
    '/': withScript(
      `<button onclick="fetch('/a')">Konto löschen</button> <button title="Delete" onclick="fetch('/b')">×</button>
       <form><button onclick="fetch('/c')">Go</button></form> <button onclick="location = '/orders/7/delete'">→</button>
       <div style="position: fixed; bottom: 0">We use cookies <button onclick="fetch('/d')">Einverstanden</button></div>
       <pre><button onclick="fetch('/e')">▶</button></pre> <button onclick="location = '/orders'">Orders</button>`,
      '',
    ),
  });
  expect(pathsOf(await read(site))).toEqual(['/orders']);
  expect(site.requests.map(({ path }) => path)).toEqual(['/']);
});

test('a button that another brings without any text is the next step of an action, and is not pressed', async () => {
  const site = await serve({
    '/': withScript(
      '<div><button>Try it out</button></div><section></section>',
      `$('button').onclick = () => $('section').innerHTML = '<button onclick="fetch(\\'/live\\')">Execute</button>'`,
    ),
  });
  const { lines, visit } = await read(site);
  expect([lines, visit.presses?.map(({ label }) => label)]).toEqual([['Title', 'Try it out'], ['Try it out']]);
  expect(site.hits('/live')).toBe(0);
});

test('a router that a button sends elsewhere is brought back', async () => {
  const home = app(
    'App',
    `const draw = (path = location.pathname) => main.innerHTML = path == '/' ? '<h1>Home</h1><button id="a">A</button> <button id="b">B</button>' : '<h1>Other</h1>';
     draw(); onpopstate = () => draw(); main.onclick = ({ target: { id } }) => { history.pushState(0, '', '/' + id); draw('/' + id); }`,
  );
  const site = await serve({ '/': home });
  const found = await read(site);
  expect([found.lines, pathsOf(found), site.hits('/')]).toEqual([['Home', 'A B'], ['/a', '/b'], 1]);
});

describe('menus give their links and no text:', () => {
  test.for([
    [
      'a tree whose branches mount and close each other',
      '<aside><ul></ul></aside>',
      `const branches = (path) => ['a', 'b'].map((name) => '<li>' + (path.length < 2
         ? '<span role="treeitem" aria-expanded="false" id="' + path + name + '">' + path + name + '</span><ul></ul>' : '<a href="/' + path + name + '">Leaf</a>') + '</li>').join('');
       $('aside ul').innerHTML = branches('');
       $('aside').onclick = ({ target }) => { for (const other of target.closest('ul').querySelectorAll(':scope > li > span')) {
         other.ariaExpanded = other == target; other.nextSibling.innerHTML = other == target ? branches(other.id) : ''; } }`,
      ['/aaa', '/aab', '/aba', '/abb', '/baa', '/bab', '/bba', '/bbb'],
    ],
    [
      'a popup that closes after each of its items',
      '<header><button aria-haspopup="menu">🌐</button><div></div></header>',
      `const list = $('header div'); $('button').onclick = () => list.innerHTML = ['de', 'fr'].map((code) => '<p role="menuitem">' + code + '</p>').join('');
       list.onclick = ({ target }) => { list.innerHTML = ''; location = '/' + target.textContent; }`,
      ['/de', '/fr'],
    ],
    [
      'a list of options',
      '<label><select><option>en<option>ja<option>ko</select></label>',
      `$('select').onchange = ({ target }) => location.pathname = target.value`,
      ['/ja', '/ko'],
    ],
    [
      'a sidebar that only its layout gives away',
      '<style>main { margin-left: 250px }</style><div style="position: absolute; left: 0; width: 200px; height: 700px"><button></button></div>',
      `$('button').onclick = () => $('button').outerHTML = '<p>Chapter: <a href="/one">One</a></p>'`,
      ['/one'],
    ],
  ] as const)('%s', async ([, menu, source, paths]) => {
    const found = await readHome(withScript('', source, menu));
    expect([found.lines, pathsOf(found)]).toEqual([['Title'], paths]);
  });
});

describe("a site's later pages", () => {
  const PAGES = ['/1', '/2', '/3', '/4', '/5'];

  async function readAll(home: string, routes: Routes): Promise<{ pages: Page[]; presses: number }> {
    const site = await serve({ ...Object.fromEntries(PAGES.map((path) => [path, home])), ...routes });
    const pages: Page[] = [];
    for (const path of PAGES) pages.push(await read(site, path));
    return { pages, presses: site.hits('/pressed') };
  }

  test('are spared the controls that add nothing, and read the same', async () => {
    const { pages, presses } = await readAll(withScript(`<button onclick="fetch('/pressed')">Dark</button>`, ''), {
      '/pressed': text(''),
    });
    expect(presses).toBe(3);
    expect(pages.map(({ visit }) => visit.resources)).toEqual(PAGES.map(() => []));
  });

  test('go on pressing a control whose request has failed', async () => {
    const home = withScript(`<button onclick="fetch('/pressed')">More</button>`, '');
    expect((await readAll(home, { '/pressed': status(503) })).presses).toBe(5);
  });

  test('go on pressing a control that has run out on the first ones', async () => {
    const home = withScript(`<button onclick="fetch('/pressed').then(() => this.remove())">More</button>`, '');
    expect((await readAll(home, { '/pressed': text('') })).presses).toBe(5);
  });

  test.for([
    ['a menu', '<button aria-expanded="false">Guides</button>'],
    ['an unmarked branch', '<button>►</button>'],
  ])('get the links of %s that the first has opened', async ([, control]) => {
    const home = withScript(
      '',
      `$('button').onclick = async () => $('nav div').innerHTML ||= await (await fetch('/pressed')).text()`,
      `<nav><a href="/guide">Start</a>${control}<div></div></nav>`,
    );
    const { pages, presses } = await readAll(home, { '/pressed': text('<a href="/guide/one">One</a>') });
    expect([presses, pages.map(pathsOf)]).toEqual([1, PAGES.map(() => ['/guide', '/guide/one'])]);
  });
});

describe('with a short timeout,', () => {
  const hurried = shareBrowser({ timeout: '3s' });

  test('a control that hangs the page is left out of its next try', async () => {
    const site = await serve({ '/': page('Home', { body: '<button onclick="for (;;);">Spin</button>' }) });
    expect(await hurried.visit(site)).toMatchObject({ kind: 'failed', rule: 'timeout' });
    expect((await hurried.read(site)).visit.unread?.partly).toBe('hang');
  });
});

describe('signed in,', () => {
  const signedIn = shareBrowser({ headers: { authorization: 'Bearer open-sesame' } });

  test('only what is marked as a disclosure is pressed', async () => {
    const home = withScript(
      '<div><button aria-expanded="false">Open</button></div><div><button>Go</button></div><select><option>A<option>B</select>',
      `onclick = onchange = ({ target }) => target.insertAdjacentHTML('afterend', '<p>After ' + target.textContent + '</p>')`,
    );
    expect(await signedIn.linesOf(home)).toEqual(['Title', 'Open', 'After Open', 'Go']);
  });
});

describe('an explorer that is slow to unfold', () => {
  const { read } = shareBrowser({ timeout: '5s' });

  test('is read whole, although all its presses at once would outlast the timeout', async () => {
    const part = (row: string): string => `<div><button aria-expanded="false">${row}</button><p></p></div>`;
    const site = await serve({
      '/': withScript(
        rows(30).map(part).join(''),
        `for (const button of document.querySelectorAll('button')) button.onclick = () => {
          const request = new XMLHttpRequest();
          request.open('GET', '/details', false);
          request.send();
          button.ariaExpanded = 'true';
          button.nextSibling.textContent = request.responseText + button.textContent;
        }`,
      ),
      '/details': delayed(250, text('All about ')),
    });
    const { lines } = await read(site);
    expect(lines.filter((line) => line.startsWith('All about'))).toEqual(rows(30).map((row) => `All about ${row}`));
  });

  test('is partly read once its time is up, and the routes of its other parts are no pages', async () => {
    const part = (row: string, at: number): string =>
      `<div><button aria-expanded="false"><a class="part" href="#/part/${at}">${row}</a></button><p></p></div>`;
    const site = await serve({
      '/': withScript(
        `${rows(200).map(part).join('')}<a href="#/about">About</a>`,
        `for (const button of document.querySelectorAll('button')) button.onclick = async (event) => {
          event.preventDefault();
          history.pushState(null, '', button.firstChild.href);
          const details = await (await fetch('/details')).text();
          for (const other of document.querySelectorAll('button + p')) other.textContent = '';
          button.nextSibling.textContent = details + button.textContent;
        }`,
      ),
      '/details': delayed(500, text('All that there is to know about ')),
    });
    const { lines, links, visit } = await read(site);
    expect(lines).toContain('All that there is to know about Row 1');
    expect(visit.unread?.partly).toBe('time');
    expect([...links.map(({ url }) => url), ...visit.routes]).toEqual([site.url('/#/about')]);
  });
});
