import { describe, expect, test } from 'vitest';
import { finishDraft } from '../../src/extract/article/markup.ts';
import { delayed, htmlDocument, send, serve, text } from '../support/site.ts';
import { scripted, shareBrowser } from './browser.ts';

const { read, linesOf } = shareBrowser();
const inMain = (body: string, head?: string): string => htmlDocument('Page', `<main>${body}</main>`, head);
const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => `Row ${index}`);

describe('shadow roots are read with their slots:', () => {
  const INSIDE = '<p>One</p><slot name="a"></slot><slot name="b"><p>Three</p></slot>';
  const LIGHT = '<p slot="a">Two</p><p>Unslotted</p>';

  test.for(['open', 'closed'])('%s, by script', async (mode) => {
    const attach = `<script>host.attachShadow({ mode: '${mode}' }).innerHTML = '${INSIDE}'</script>`;
    expect(await linesOf(inMain(`<div id="host">${LIGHT}</div>${attach}`))).toEqual(['One', 'Two', 'Three']);
  });

  test.for(['open', 'closed'])('%s, declared', async (mode) => {
    const host = `<div><template shadowrootmode="${mode}">${INSIDE}</template>${LIGHT}</div>`;
    expect(await linesOf(inMain(host))).toEqual(['One', 'Two', 'Three']);
  });
});

test('frames are read in place once their own work is done, lazy ones too', async () => {
  const home = inMain(
    '<p>Top</p><iframe src="/frame"></iframe><iframe srcdoc="<p>Inline</p>"></iframe><div style="height:20000px"></div><iframe loading="lazy" src="/lazy"></iframe>',
  );
  const routes = { '/frame': scripted(`say(await get('/d'))`), '/d': delayed(150, text('Late')), '/lazy': 'Lazy' };
  expect(await linesOf(home, routes)).toEqual(['Top', 'Intro', 'Late', 'Inline', 'Lazy']);
});

test('hidden text is left out, however it is hidden', async () => {
  const styles = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'font-size:0',
    'content-visibility:hidden',
    'position:absolute;left:-9999px',
    'position:absolute;top:-9999px',
    'position:absolute;clip:rect(0,0,0,0)',
  ];
  const hidden = styles.map((style) => `<p style="${style}">${style}</p>`).join('');
  const shown =
    '<p style="visibility:hidden"><b style="visibility:visible">One</b></p><p style="font-size:0"><b style="font-size:9px">Two</b></p><p style="content-visibility:auto;margin-top:9000px">Three</p>';
  expect(await linesOf(inMain(hidden + shown))).toEqual(['One', 'Two', 'Three']);
});

test('words end where layout ends them', async () => {
  const home = inMain(
    '<div style="display:grid"><i>one</i><i>two</i></div><div><div style="display:inline">un</div><div style="display:inline">cut</div></div><p><b style="display:inline-block">three</b>four</p>',
  );
  expect(await linesOf(home)).toEqual(['one', 'two', 'uncut', 'three four']);
});

test('a legacy charset is decoded', async () => {
  const body = Buffer.concat([Buffer.from('<main>'), Buffer.from('c4e3bac3', 'hex')]);
  expect((await read(await serve({ '/': send(200, 'text/html; charset=gbk', body) }))).lines).toEqual(['你好']);
});

describe('content that mounts on a click is read:', () => {
  test.for([
    [
      'tabs that share a panel and fetch it',
      `main.innerHTML = '<div role="tablist"><button role="tab" aria-selected="true">A</button><button role="tab">B</button><button role="tab">C</button></div><div role="tabpanel">One</div>';
       main.onclick = async (e) => main.lastChild.textContent = await get('/' + e.target.textContent)`,
    ],
    [
      'an accordion that keeps one part open',
      `const draw = (open) => main.innerHTML = ['One', 'Two', 'Three'].map((t, i) => '<div><h3><button id="' + i + '" aria-expanded="' + (i == open) + '">Q</button></h3>' + (i == open ? '<p>' + t + '</p>' : '') + '</div>').join('');
       draw(-1); main.onclick = (e) => draw(e.target.id)`,
    ],
    [
      'details that fill when they open',
      `main.innerHTML = '<p>One</p><details id="B"><summary>Q</summary></details><details id="C"><summary>Q</summary>Loading…</details>';
       for (const d of main.querySelectorAll('details')) d.ontoggle = async () => { d.childNodes[1]?.remove(); say(await get('/' + d.id), d); }`,
    ],
    [
      'a code switcher without roles',
      `main.innerHTML = '<div class="code-tabs"><button>A</button><button>B</button><button>C</button></div><pre>One</pre>';
       main.onclick = (e) => main.lastChild.textContent = { A: 'One', B: 'Two', C: 'Three' }[e.target.textContent]`,
    ],
    [
      'tabs inside a tab',
      `main.innerHTML = '<div><button role="tab">A</button></div><div role="tabpanel">One</div>';
       main.firstChild.onclick = () => { main.lastChild.innerHTML = '<div><button role="tab">B</button></div><p>Two</p>'; main.lastChild.firstChild.onclick = () => main.lastChild.lastChild.textContent = 'Three'; }`,
    ],
    [
      'tabs that write their name into the query',
      `main.innerHTML = '<div><a role="tab" href="#b">B</a><a role="tab" href="#c">C</a></div><div role="tabpanel">One</div>';
       main.onclick = async (e) => { e.preventDefault(); history.replaceState(null, '', '?tab=' + e.target.hash[1]); main.lastChild.textContent = await get('/' + e.target.textContent); }`,
    ],
    [
      'an accordion whose questions sound like actions',
      `main.innerHTML = '<p>One</p><div><button id="B" aria-expanded="false">How do I cancel my plan?</button></div><div><h3><button id="C" aria-expanded="false">Reset a password</button></h3></div>';
       main.onclick = async ({ target }) => say(await get('/' + target.id), target.closest('div'))`,
    ],
    [
      'tabs inside a shadow root inside a frame',
      `const body = main.appendChild(document.createElement('iframe')).contentDocument.body, root = body.attachShadow({ mode: 'closed' });
       root.innerHTML = '<div><button role="tab">B</button><button role="tab">C</button></div><p>One</p>';
       root.firstChild.onclick = async (e) => root.lastChild.textContent = await get('/' + e.target.textContent)`,
    ],
    [
      'a code switcher that is a list of options',
      `main.innerHTML = '<div><select><option>A<option>B<option>C</select><pre>One</pre></div>';
       main.onchange = (e) => main.querySelector('pre').textContent = { A: 'One', B: 'Two', C: 'Three' }[e.target.value]`,
    ],
    [
      'tabs in a nav element',
      `main.innerHTML = '<nav role="tablist"><button role="tab">B</button><button role="tab">C</button></nav><div role="tabpanel">One</div>';
       main.onclick = async (e) => main.lastChild.textContent = await get('/' + e.target.textContent)`,
    ],
    [
      'tabs whose hidden panels are filled on the first click',
      `main.innerHTML = '<div role="tablist"><button role="tab" aria-selected="true">A</button><button role="tab" id="1">B</button><button role="tab" id="2">C</button></div><div>One</div><div hidden></div><div hidden></div>';
       main.onclick = async ({ target }) => { const panels = [...main.children].slice(1); panels.forEach((p, i) => p.hidden = i != target.id); panels[target.id].textContent = await get('/' + target.textContent); }`,
    ],
  ] as const)('%s', async ([, source]) => {
    const lines = await linesOf(scripted(source), { '/B': delayed(50, text('Two')), '/C': text('Three') });
    expect(lines.filter((line) => /One|Two|Three|Loading/.test(line))).toEqual(['One', 'Two', 'Three']);
  });

  test('a long accordion, with each question once', async () => {
    const home = scripted(`const draw = (open) => main.innerHTML = Array.from({ length: 8 }, (_, i) =>
      '<div><button id="' + i + '" aria-expanded="' + (i == open) + '">Row ' + 2 * i + '</button>' + (i == open ? '<p>Row ' + (2 * i + 1) + '</p>' : '') + '</div>').join('');
      draw(-1); main.onclick = (e) => draw(e.target.id)`);
    expect(await linesOf(home)).toEqual(numbered(16));
  });

  test('highlighted code samples that share words, each whole', async () => {
    const home =
      scripted(`main.innerHTML = '<div><button role="tab">yarn add</button></div><div role="tabpanel"><pre></pre></div>';
      const draw = (command) => main.querySelector('pre').innerHTML = (command + ' kettle').replace(/\\S+/g, '<span>$&</span>');
      draw('npm install'); main.onclick = (e) => draw(e.target.textContent)`);
    expect(await linesOf(home)).toEqual(['yarn add', 'npm install kettle', 'yarn add kettle']);
  });

  test('and the click can write nothing', async () => {
    const site = await serve({
      '/': scripted(`main.innerHTML = '<button aria-expanded="false">More</button>';
        main.onclick = () => fetch('/seen', { method: 'POST' }).catch(() => say('Refused'))`),
    });
    expect((await read(site)).lines).toEqual(['More', 'Refused']);
    expect(site.hits('/seen')).toBe(0);
  });
});

describe('scrolling reads', () => {
  const ROWS = `const row = (i) => '<div style="position:absolute;height:40px;top:' + i * 40 + 'px"><span>Row ' + i + '</span> <button>Open</button></div>';
    const rows = (top, height) => Array.from({ length: 200 }, (_, i) => i).filter((i) => i * 40 > top - 80 && i * 40 < top + height + 40);`;
  const LIST = '<div style="position:relative;height:8000px"></div>';

  test.for([
    [
      'in the window',
      `main.innerHTML = '${LIST}'; const draw = () => main.firstChild.innerHTML = rows(scrollY, innerHeight).map(row).join(''); draw(); addEventListener('scroll', draw)`,
    ],
    [
      'in a box of its own',
      `main.innerHTML = '<div style="height:400px;overflow:auto">${LIST}</div>'; const box = main.firstChild;
       const draw = () => box.firstChild.innerHTML = rows(box.scrollTop, 400).map(row).join(''); draw(); box.onscroll = () => requestAnimationFrame(draw)`,
    ],
    [
      'whose scrolling is heard at the root',
      `main.innerHTML = '<div style="height:400px;overflow:auto">${LIST}</div>'; const box = main.firstChild;
       const draw = () => box.firstChild.innerHTML = rows(box.scrollTop, 400).map(row).join(''); draw(); document.addEventListener('scroll', draw, true)`,
    ],
    [
      'that reuses its elements out of order',
      `main.innerHTML = '<div style="height:400px;overflow:auto">${LIST}</div>'; const box = main.firstChild;
       const draw = () => box.firstChild.innerHTML = rows(box.scrollTop, 400).sort((a, b) => a % 14 - b % 14).map(row).join(''); draw(); box.onscroll = draw`,
    ],
  ])('every row of a virtual list %s', async ([, source]) => {
    expect(await linesOf(scripted(ROWS + source))).toEqual(numbered(200).map((row) => `${row} Open`));
  });

  test('every row of a virtual list whose screens do not overlap and whose rows start alike', async () => {
    const home =
      scripted(`main.innerHTML = '<div style="height:400px;overflow:auto"><div style="height:6000px;box-sizing:border-box"></div></div>';
      const box = main.firstChild, list = box.firstChild;
      (box.onscroll = () => { const first = Math.floor(box.scrollTop / 100); list.style.paddingTop = first * 100 + 'px';
        list.innerHTML = [0, 1, 2, 3].map((i) => '<div style="height:100px">Row ' + (first + i) + '</div>').join(''); })()`);
    expect(await linesOf(home)).toEqual(numbered(60));
  });

  test('every row of a virtual table with spacers', async () => {
    const home =
      scripted(`main.innerHTML = '<div style="height:300px;overflow:auto;overflow-anchor:none"><table><thead><tr><th>Name<tbody></table></div>';
      const box = main.firstChild, gap = (rows) => '<tr style="height:' + rows * 30 + 'px"></tr>';
      (box.onscroll = () => { const first = Math.min(136, Math.max(0, Math.floor(box.scrollTop / 30) - 2));
        box.querySelector('tbody').innerHTML = gap(first) + Array.from({ length: 14 }, (_, i) => '<tr style="height:30px"><td>Row<td>' + (first + i)).join('') + gap(136 - first); })()`);
    expect(await linesOf(home)).toEqual(['Name', ...numbered(150)]);
  });

  test('every card of a virtual list of tall cards that share their labels', async () => {
    const home =
      scripted(`main.innerHTML = '<div style="height:400px;overflow:auto"><div style="position:relative;height:3000px"></div></div>';
      const box = main.firstChild, card = (i) => '<div style="position:absolute;top:' + i * 300 + 'px"><p>In stock</p><p>Row ' + i + '</p><p>Buy</p></div>';
      (box.onscroll = () => box.firstChild.innerHTML = Array.from({ length: 10 }, (_, i) => i).filter((i) => i * 300 + 300 > box.scrollTop && i * 300 < box.scrollTop + 400).map(card).join(''))()`);
    expect(await linesOf(home)).toEqual(numbered(10).flatMap((row) => ['In stock', row, 'Buy']));
  });

  test('a feed to its end', async () => {
    const home = scripted(`let n = 0; const end = document.body.appendChild(document.createElement('hr'));
      new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (!isIntersecting || n >= 40) return;
        await get('/d?from=' + n); for (let i = 0; i < 5; i++) say('Row ' + n++).style.height = '300px';
      }).observe(end)`);
    expect(await linesOf(home, { '/d': text('') })).toEqual(['Intro', ...numbered(40)]);
  });

  test('an endless feed as far as the budget goes, and the same each time', async () => {
    const home =
      scripted(`let n = 0; const more = () => { for (let i = 0; i < 3; i++) say('Row ' + n++).style.height = '400px'; }; more();
      onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()`);
    const { lines, visit } = await read(await serve({ '/': home }));
    expect([lines, visit.unread?.partly]).toEqual([['Intro', ...numbered(303)], 'scrolling']);
  });

  test('a note that a throttled listener adds only while its place is in view', async () => {
    const home = scripted(`const place = say('Row 0'); place.style.margin = '1700px 0 2000px'; let timer;
      onscroll = () => { clearTimeout(timer); timer = setTimeout(() => {
        const { top } = place.getBoundingClientRect();
        if (top > 0 && top < innerHeight && !place.nextSibling) say('Row 1');
      }, 100); }`);
    expect(await linesOf(home)).toEqual(['Intro', ...numbered(2)]);
  });

  test('a feed that watches its "next" link, beside a router whose prefetching is left undone', async () => {
    const home = scripted(`let n = 0;
      const link = (href, text) => Object.assign(say('').appendChild(document.createElement('a')), { href, textContent: text });
      const prefetcher = new IntersectionObserver((seen) => seen.forEach(({ target }) => fetch('/d?' + target.text)));
      for (let i = 0; i < 20; i++) prefetcher.observe(link('/other', 'Link' + i));
      const feed = new IntersectionObserver(([{ target, isIntersecting }]) => {
        if (!isIntersecting) return;
        target.remove(); say('Row ' + n++).style.height = '900px';
        if (n < 8) feed.observe(link('?from=' + n, 'Next'));
      });
      feed.observe(link('?from=0', 'Next'))`);
    const { lines, visit } = await read(await serve({ '/': home, '/d': text('') }));
    expect(lines.filter((line) => line.startsWith('Row'))).toEqual(numbered(8));
    expect(new Set(visit.resources.map(({ url }) => url)).size).toBeLessThan(6);
  });

  test('sections that load as they come into view', async () => {
    const home = scripted(`for (let i = 0; i < 4; i++) {
      const p = say('Loading…'); p.style.marginTop = '3000px';
      new IntersectionObserver(([e], o) => { if (e.isIntersecting) { o.disconnect(); p.textContent = 'Row ' + i; } }).observe(p); }`);
    expect(await linesOf(home)).toEqual(['Intro', ...numbered(4)]);
  });
});

test('a time stamp that a page takes from its clock is read the same on every run, and any other as it stands', async () => {
  const home = scripted(`say(JSON.stringify({ at: new Date() })); say(new Date('2020-05-06').toISOString())`);
  expect(await linesOf(home)).toEqual(['Intro', '{"at":"1970-01-01T00:00:00.000Z"}', '2020-05-06T00:00:00.000Z']);
});

test('metadata is read after hydration', async () => {
  const tags = `<link rel="canonical" href="/one"><meta name="robots" content="NoFollow"><meta name="description" content="Fresh">`;
  const source = `await get('/'); document.title = 'Hydrated'; document.documentElement.lang = 'fr'; document.head.insertAdjacentHTML('beforeend', '${tags}')`;
  const site = await serve({ '/': scripted(source, '<meta name="description" content="Stale">') });

  expect((await read(site)).reading).toMatchObject({
    title: 'Hydrated',
    lang: 'fr',
    description: 'Fresh',
    canonical: site.url('/one'),
    robots: ['nofollow'],
  });
});

test('links come from hidden menus, drawings, image maps and shadow roots', async () => {
  const site = await serve({
    '/': inMain(`<ul hidden><li><a href="menu">Menu</a></ul><svg><a href="svg"></a><a xlink:href="old-svg"></a></svg>
      <map name="m"><area href="area"></map><div><template shadowrootmode="closed"><a href="shadow">In</a></template></div>`),
  });
  const paths = ['/menu', '/svg', '/old-svg', '/area', '/shadow'];
  expect((await read(site)).links.map(({ url }) => url)).toEqual(paths.map((path) => site.url(path)));
});

describe('in the markup of docs themes,', () => {
  test('an article with two groups of lazy tabs is read once, beside its table of contents', async () => {
    const group = (name: string): string =>
      `<h2>Group ${name}</h2><div><div role="tablist">${[1, 2]
        .map((n) => `<b role="tab" onclick="this.parentNode.nextSibling.textContent = 'Body ${name}${n}'"></b>`)
        .join('')}</div><div role="tabpanel">Body ${name}1</div></div>`;
    const article = `<div><p>Intro</p><p>More</p>${group('a')}${group('b')}</div>`;
    const lines = await linesOf(inMain(`${article}<div><nav><p>Group a</p><p>Group b</p></nav></div>`));
    expect(lines).toEqual(['Intro', 'More', 'Group a', 'Body a1', 'Body a2', 'Group b', 'Body b1', 'Body b2']);
  });

  test('annotations that show only on a hover or in print are read', async () => {
    const lines = await linesOf(
      inMain(`<p>Text<span class="md-annotation" tabindex="0"></span></p>
        <script>onbeforeprint = () => document.querySelector('main').insertAdjacentHTML('beforeend', '<p>The note</p>')</script>`),
    );
    expect(lines).toEqual(['Text', 'The note']);
  });

  test('a task keeps its tick though the box is hidden, and code its form under a title', async () => {
    const site = await serve({
      '/': inMain(`<ul><li><label><input type="checkbox" disabled checked style="position:absolute;opacity:0"></label> Done</ul>
        <table><tr><th colspan="2">sort.py</th></tr><tr><td class="linenos"><pre>1</pre></td><td><pre>pass</pre></td></tr></table>`),
    });
    const html = finishDraft((await read(site)).reading.article.html);
    expect(html).toBe('<ul><li><p>☑ Done</p></li></ul><p>sort.py</p><pre><code>pass</code></pre>');
  });
});
