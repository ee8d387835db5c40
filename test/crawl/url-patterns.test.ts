import { describe, expect, test } from 'vitest';
import { linearMatcher } from '../../src/url/linear-patterns.ts';
import { type Handler, htmlDocument, linksTo, page, type Routes, type Site, status } from '../support/site.ts';
import { type Crawled, subject } from './harness.ts';

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);
const queryOf = (target = ''): URLSearchParams => new URL(target, 'http://site').searchParams;
const visits = (site: Site, prefix: string): number =>
  site.requests.filter(({ path }) => path.startsWith(prefix)).length;
const changesOf = ({ targets }: Crawled): unknown[] =>
  targets.flatMap(({ added, removed, kept }) => [...added, ...removed, ...kept]);

const COLOURS = ['rot', 'blau', 'gelb', 'weiss', 'grau', 'lila', 'braun', 'rosa', 'oliv'];

/** Nine filters in every combination, each page naming those that are chosen. */
function shop(addressOf: (chosen: string[]) => string): Handler {
  return ({ url = '' }) => {
    const chosen = COLOURS.filter((colour) => url.includes(colour));
    const toggled = COLOURS.map((colour) => COLOURS.filter((each) => chosen.includes(each) !== (each === colour)));
    const shown = (chosen.length > 0 ? chosen : COLOURS).map((colour) => `<p>Hut Nr. ${COLOURS.indexOf(colour)}</p>`);
    return page('Laden', {
      links: toggled.map(addressOf),
      body: `<p>Auswahl: ${chosen.join(', ')}</p>${shown.join('')}`,
    });
  };
}

/** Months from 1995 to 2054, as `/kalender/2025/6`. `extra` is HTML for the month that far from June 2025. */
function calendar(extra: (offset: number) => string = () => ''): Handler {
  return ({ url = '' }) => {
    const [year = 0, month = 0] = url.split('/').slice(2).map(Number);
    if (!(year >= 1995 && year < 2055)) return status(404);
    const date = (step: number): Date => new Date(year, month - 1 + step);
    const name = date(0).toLocaleDateString('de', { month: 'long', year: 'numeric' });
    const links = [-1, 1].map((step) => `/kalender/${date(step).getFullYear()}/${date(step).getMonth() + 1}`);
    const body = `<p>Keine Termine ab 1. ${name}.</p>${extra((year - 2025) * 12 + month - 6)}`;
    return page(name, { links, body }).replace('lang="en"', 'lang="de"');
  };
}

function club(extra?: (offset: number) => string): Routes {
  return { '/': page('Home', { links: ['/kalender/2025/6', '/old'] }), '/old': page('Old'), '*': calendar(extra) };
}

describe('a pattern that adds nothing', () => {
  test.for<[string, (chosen: string[]) => string]>([
    ['one parameter', (chosen) => `/laden?${chosen.map((colour) => `farbe=${colour}`).join('&')}`],
    ['a parameter each', (chosen) => `/laden?${chosen.map((colour) => `${colour}=1`).join('&')}`],
    ['the path', (chosen) => ['/laden', ...chosen].join('/')],
  ])('filters in %s are closed, and a second crawl changes nothing', async ([, addressOf]) => {
    const { site, crawl } = await subject({ '/': page('Home', { links: ['/laden'] }), '*': shop(addressOf) });
    const first = await crawl({ concurrency: 1 });
    expect(visits(site, '/laden')).toBeLessThan(200);
    expect(first).toMatchObject({ complete: true, omissions: [{ kind: 'closed-pattern' }] });
    expect(first.heldPaths.length).toBeLessThan(70);
    expect(changesOf(await crawl({ ranker: 'depth', concurrency: 8 }))).toEqual([]);
  });

  test('the flag in the summary opens it', async () => {
    const { site, crawl } = await subject(club());
    const { omissions } = await crawl();
    expect(visits(site, '/kalender')).toBeLessThan(70);
    const source = /--visit-all '(.*)'$/.exec(omissions[0]?.remedy ?? '')?.[1] ?? '';
    expect(source).toBe(`^${site.origin.replaceAll('.', '\\.')}/kalender/`);
    expect(linearMatcher([source])(site.url('/kalender/2030/1'))).toBe(source);
    expect(await crawl({ visitAll: [source] })).toMatchObject({ indexed: 722, omissions: [] });
  });

  test('months that link to their days, through redirects, end too', async () => {
    const { site, crawl } = await subject({
      '/': page('Home', { links: ['/m/1000/'] }),
      '*': ({ url = '' }, response) => {
        const [, kind, number] = url.split('/');
        if (!url.endsWith('/')) return void response.writeHead(301, { location: `${url}/` }).end();
        const at = Number(number);
        return kind === 'm'
          ? page(`Month ${at}`, {
              links: [`/m/${at + 1}`, `/d/${at * 3}`, `/d/${at * 3 + 1}`],
              body: '<p>No plans.</p>',
            })
          : page(`Day ${at}`, { links: [`/d/${at + 1}`, `/m/${Math.floor(at / 3)}`], body: '<p>A free day.</p>' });
      },
    });
    expect((await crawl({ maxPages: 1000 })).complete).toBe(true);
    expect(site.requests.length).toBeLessThan(700);
  });

  test('what a sitemap lists is visited, and what the index holds stays, with all behind it', async () => {
    const { site, crawl } = await subject({
      ...club((offset) => (offset === 200 ? linksTo(['/feast']).replace('Link', '') : '')),
      '/feast': page('Feast'),
      '/sitemap.xml': () => `<urlset><url><loc>${site.url('/kalender/2000/1')}</loc></url></urlset>`,
    });
    expect((await crawl()).heldPaths).toContain('/kalender/2000/1');
    expect((await crawl({ visitAll: ['/20[2-4]'] })).heldPaths).toContain('/feast');

    site.routes['/'] = page('Home', { links: ['/kalender/2025/6'] });
    expect(changesOf(await crawl())).toEqual([{ url: site.url('/old'), reason: 'no page links to it any more' }]);
  });

  test('a page stays that only a closed URL led to, which is in no index', async () => {
    const month = calendar((offset) => (offset === 200 ? '<a href="/feast"></a>' : ''));
    const { site, crawl } = await subject({
      ...club(),
      '/feast': page('Feast'),
      '*': (request, response) => month(request, response.setHeader('x-robots-tag', 'noindex')),
    });
    await crawl({ visitAll: ['kalender'] });
    for (const _run of range(2)) expect(changesOf(await crawl())).toEqual([]);
    site.routes['/feast'] = status(410);
    expect((await crawl()).heldPaths).toEqual(['/', '/old']);
  });

  test('is closed after a resume, and when its pages are not due', async () => {
    const { site, crawl } = await subject(club(), { revisit: '7d' });
    await crawl({ maxPages: 30 });
    const resumed = await crawl({ resume: true });
    expect(visits(site, '/kalender')).toBeLessThan(70);
    const again = await crawl();
    expect([again.heldPaths, again.omissions.length]).toEqual([resumed.heldPaths, 1]);
    expect(again.notDue).toBeGreaterThan(30);
  });
});

describe('loses nothing of', () => {
  test('a chain of parts that differ only in numbers, with a run of empty ones', async () => {
    const { crawl } = await subject({
      '/': page('Home', { links: ['/part?id=1991'] }),
      '/part': ({ url }) => {
        const id = Number(queryOf(url).get('id'));
        const body = id > 2010 && id < 2110 ? '<p>Sold out.</p>' : `<p>No. ${id}, ${id % 7}.50 EUR</p>`;
        return page(`Part ${id}`, { body, links: id < 2190 ? [`/part?id=${id + 1}`] : [] });
      },
    });
    expect(await crawl()).toMatchObject({ indexed: 201, omissions: [] });
  });

  test('stubs that a list links to', async () => {
    const { crawl } = await subject({
      '/': page('Codes', { links: range(150).map((code) => `/code/${code}`) }),
      '*': ({ url = '' }) => page(`Code ${url.slice(6)}`, { body: '<p>Reserved.</p>' }),
    });
    expect(await crawl()).toMatchObject({ indexed: 151, omissions: [] });
  });

  test('a pager that has nothing but links, even if it is far ahead of its items', async () => {
    const { crawl } = await subject({
      '/': page('Home', { links: ['/list?page=1'] }),
      '/list': ({ url }) => {
        const at = Number(queryOf(url).get('page'));
        return page('List', { links: [...(at < 100 ? [`/list?page=${at + 1}`] : []), `/item/${at}`] });
      },
      '*': ({ url = '' }) => (/^\/item\/\d+$/.test(url) ? page(`Item ${url}`) : status(404)),
    });
    for (const ranker of ['breadth', 'depth'] as const) {
      const { heldPaths, omissions } = await crawl({ ranker });
      expect([heldPaths.filter((path) => path.startsWith('/item')).length, omissions]).toEqual([100, []]);
    }
  });

  test('versions of a manual that repeat each other, down to the last chapter', async () => {
    const { crawl } = await subject({
      '/': page('Home', { links: range(25).map((version) => `/v${version}/1`) }),
      '*': ({ url = '' }) => {
        const [version, chapter = 0] = url.slice(2).split('/').map(Number);
        const text = version === 25 && chapter === 8 ? 'New in this version.' : `Step ${chapter}.`;
        const next = linksTo(chapter < 8 ? [`/v${version}/${chapter + 1}`] : []);
        return htmlDocument(`Manual ${version}`, `<main><h1>Chapter ${chapter}</h1><p>${text}</p>${next}</main>`);
      },
    });
    expect(await crawl()).toMatchObject({ indexed: 201, omissions: [] });
  });
});

test('a cap is spent on new shapes first, and a depth limit keeps to the levels', async () => {
  const sorts = range(12).map((sort) => `/issues?sort=${sort}`);
  const { crawl } = await subject({
    '/': page('Home', { links: [...sorts, '/repo'] }),
    '/issues': page('Issues'),
    '/repo': page('Repo', { links: ['/repo/wiki'] }),
    '/repo/wiki': page('Wiki'),
  });
  expect((await crawl({ maxPages: 4, maxDepth: 2, concurrency: 1 })).heldPaths).toEqual(['/', sorts[0], '/repo']);
  expect((await crawl({ maxPages: 5, concurrency: 8 })).heldPaths).toContain('/repo/wiki');
});

test('the first URL of a shape that has many goes before other new shapes, and the rest after them', async () => {
  const tabs = ['/wiki', '/stars', '/forks'];
  const { site, crawl } = await subject({
    '/': page('Home', { links: [...tabs, ...range(9).map((number) => `/issue/${number}`)] }),
  });
  await crawl({ maxPages: 5, concurrency: 1 });
  const pages = site.requests.map(({ path }) => path).filter((path) => !path.includes('.'));
  expect(pages.slice(0, 5)).toEqual(['/', '/issue/1', ...tabs]);
});
