import { describe, expect, test } from 'vitest';
import { createExtractor, type ExtractorOptions } from '../../src/extract/extractor.ts';
import { parseHtmlWithoutScripts } from '../../src/extract/raw/parse-html.ts';
import { blockHashesOf } from '../../src/finalize/block-hashes.ts';
import { countRecurrences, rolesOf as rolesOfBlocks } from '../../src/finalize/boilerplate.ts';
import type { PageContent } from '../../src/model/page-content.ts';
import type { PageRecord } from '../../src/model/page-record.ts';

async function read(body: string, options: Partial<ExtractorOptions> = {}): Promise<PageContent> {
  const html = `<!doctype html><html lang="en"><title>Keeping bees</title><body>${body}`;
  return (await createExtractor({ remove: [], ...options }))(parseHtmlWithoutScripts(html, 'http://site.test/')!)
    .reading;
}

async function sorted(...args: Parameters<typeof read>): Promise<{ own: string[]; secondary: string[] }> {
  const { blocks } = await read(...args);
  const texts = (isSecondary: true | undefined) =>
    blocks.filter((block) => block.isSecondary === isSecondary).map(({ text }) => text);
  return { own: texts(undefined), secondary: texts(true) };
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const tagged = (tag: string, texts: string[]): string => texts.map((text) => `<${tag}>${text}</${tag}>`).join('');

describe('a lone page', () => {
  const STORY = {
    English: (n: number) =>
      `In week ${n} the colony grows quickly, and the keeper adds a frame of comb. A hive that has no room will swarm, so look at the brood nest on every warm day and note what has changed since the last visit.`,
    Japanese: (n: number) =>
      `第${n}週になると群れは急に大きくなるので、養蜂家は巣枠を一枚追加します。空きのない巣箱では分蜂が起こるため、暖かい日には必ず産卵圏を調べて、前回からの変化を記録してください。`,
  };

  test.for(Object.entries(STORY))(
    'sets its comments and teasers apart from its story, in %s',
    async ([, paragraph]) => {
      const story = times(20, paragraph);
      const teaser = (n: number) =>
        `<div><img src="/${n}.jpg"><h3><a href="/${n}">Ten uses of wax, part ${n}</a></h3><p>Candles and more…</p></div>`;
      const comment = (n: number) =>
        `<li><div><a href="/u/${n}">Reader ${n}</a> <time>3 May</time></div><p>Thanks, my ${n} hives did just the same last spring and I lost one!</p><div><a href="/reply/${n}">Reply</a></div></li>`;
      const { own, secondary } = await sorted(
        `<main><article><h1>Keeping bees</h1><div>${tagged('p', story)}</div></article>
       <section><h2>More</h2><div>${times(4, teaser).join('')}</div></section><section><ol>${times(5, comment).join('')}</ol></section></main>`,
      );
      expect(own).toEqual(['Keeping bees', ...story]);
      expect(secondary).toEqual(expect.arrayContaining(['Ten uses of wax, part 3', 'Reader 4 3 May']));
    },
  );

  test('keeps the short lines, links, samples and tables in its text, and a section named Comments', async () => {
    const section = (id: string, n: number) =>
      `<section id="${id}"><h2>${id}</h2><blockquote>Stable</blockquote><p>${STORY.English(n)}</p><ul><li><a href="/t/${n}">Frame</a></ul>
       <div><div>hive.js</div><pre>add(${n})</pre></div><table><tr><th>Version<th>Changes<tr><td>v${n}<td>Added</table><p>${STORY.English(-n)}</p></section>`;
    const html = `<div><h1>Keeping bees</h1>${['related', 'share', 'cookie-consent', 'comments'].map(section).join('')}</div>`;
    expect((await sorted(html)).secondary).toEqual([]);
  });

  test.for([
    ['a skip link', '<div><a href="#text">Zum Inhalt</a></div>', ''],
    ['its own table of contents', '', '<ul><li><a href="#a">First</a><li><a href="#b">Second</a></ul>'],
    ['a button', '', '<div><button><div>Kopieren</div></button></div>'],
    ['links that turn the page', '', '<div><a rel="prev" href="/a">Wax</a> | <a rel="next" href="/b">Honey</a></div>'],
    [
      "a manual's bar",
      '',
      '<table><tr><td><a accesskey="p" href="/a">戻る</a><td>Part 2<td><a accesskey="n" href="/b">次へ</a><tr><td>Wax<td><td>Honey</table>',
    ],
    ['a bar in words', '', '<p>Next: <a rel="next" href="#b">Wax</a>, Up: <a rel="up" href="#t">Top</a></p>'],
    ['a sign to press', '', '<div><a onclick="fold()">▼</a></div>'],
    ["the article's footer", '', '<footer><a href="/edit">Modifier</a> par Anne</footer>'],
    ['the date at its end', '', '<p>Zuletzt geändert: <time>2. Januar</time></p>'],
    [
      'a banner above the text',
      '<div role="alert">This is an old version. <a href="/new">See the latest</a></div>',
      '',
    ],
  ] as const)('sets %s apart, however small it is', async ([, before, after]) => {
    const { own, secondary } = await sorted(
      `<main>${before}<div><h1>Title</h1><p>The story of a long summer.</p>${after}</div></main>`,
    );
    expect(own).toEqual(['Title', 'The story of a long summer.']);
    expect(secondary).not.toEqual([]);
  });

  test.for([
    ['a button', '<button>Einverstanden</button>'],
    ['a link to nowhere', '<a href="#">了解</a>'],
  ])('sets a notice beside main apart that asks for an answer by %s', async ([, control]) => {
    const { own } = await sorted(`<main><p>Story</p></main><div><p>Wir nutzen Kekse.</p>${control}</div>`);
    expect(own).toEqual(['Story']);
  });

  test.for([
    ['a link to the next page in a sentence', '<p>See <a href="/b" rel="next">part two</a></p>'],
    ['a heading that links to the next page', '<h2><a href="/b" rel="next">Two</a></h2>'],
    ['a table of other pages', '<ul class="toc"><li><a href="/one#top">Chapter one</a></ul>'],
    ["an accordion's question", '<div><button aria-expanded="false">Why?</button></div>'],
    ['the source of a quotation', '<blockquote><p>Less is more.</p><footer>A proverb</footer></blockquote>'],
    [
      'a section on consent',
      '<section id="trusted-publishers"><h2>Cookies</h2><p>Press <button>Accept</button></p></section>',
    ],
  ])('keeps %s', async ([, html]) => {
    const { own, secondary } = await sorted(`<main><h1>Title</h1>${html}</main>`);
    expect([own.length > 1, secondary]).toEqual([true, []]);
  });

  test("keeps all of a manual's page: its name, its summary, its lists and the short sections at its end", async () => {
    const part = (name: string, html: string) => `<div class="part"><h2>${name}</h2>${html}</div>`;
    const list =
      '<ul><li>Small, fast and without any need of an administrator<li><a href="/a">One file</a><li>Free for any use at all</ul>';
    const long = times(3, (n) =>
      part(
        `Use ${n}`,
        tagged(
          'p',
          times(30, (at) => STORY.English(30 * n + at)),
        ) + list,
      ),
    );
    const short = times(
      12,
      (n) => `<div class="note"><h3>Rule ${n}</h3><p>The clause of kind ${n} is an extension of ours.</p></div>`,
    );
    const head =
      '<div><div class="name">Keeping bees</div><h2>NAME</h2><div><p>bees - keep a colony through the year and the next</p></div></div>';
    const end = part(
      'Sources',
      '<p>Read on at:</p><div class="url">→ <a href="https://bees.test/">https://bees.test/</a></div>',
    );
    expect(
      (await sorted(`${head}<div>${long.join('')}${part('Standards', short.join(''))}${end}</div>`)).secondary,
    ).toEqual([]);
  });

  test("keeps a plain list of links that is its article's own", async () => {
    const sections = times(
      3,
      (n) =>
        `<section><h2>Part ${n}</h2>${tagged(
          'p',
          times(4, (at) => STORY.English(4 * n + at)),
        )}</section>`,
    );
    const list = `<ul>${tagged(
      'li',
      times(4, (n) => `<a href="/${n}">Hive ${n}</a>`),
    )}</ul>`;
    expect(
      (await sorted(`<main><article><h1>Keeping bees</h1>${sections.join('')}${list}</article></main>`)).secondary,
    ).toEqual([]);
  });

  test('is all its own where a selector has chosen it', async () => {
    const { own } = await sorted('<div><p>Story</p><footer>By Anne</footer></div>', { content: 'div' });
    expect(own).toEqual(['Story', 'By Anne']);
  });

  test('is read though a wrapper keeps it invisible for a script to reveal', async () => {
    const html =
      '<div><div style="visibility:hidden"><p>A story of bees</p><p style="visibility:hidden">x</p></div></div>';
    expect((await sorted(html)).own).toEqual(['A story of bees']);
  });
});

describe('among the pages of a site', () => {
  /** The lines of the first page that have each role. */
  async function rolesOf(count: number, bodyOf: (index: number) => string): Promise<Record<string, string[]>> {
    const readings = await Promise.all(times(count, (index) => read(bodyOf(index))));
    const pages = readings.map((_, index) => ({ key: `http://site.test/${index}` }) as PageRecord);
    const recurrencesIn = countRecurrences(pages, (key) => blockHashesOf(readings[Number(key.split('/').at(-1))]!));
    const roles: Record<string, string[]> = {};
    for (const [index, role] of rolesOfBlocks(readings[0]!.blocks, recurrencesIn(pages[0]!)).entries())
      (roles[role] ??= []).push(readings[0]!.blocks[index]!.text);
    return roles;
  }
  const framed = (text: string): string =>
    `<div class="top">Bee Club</div><div>${text}</div><div class="end"><p>Since 1901</p></div>`;

  test.for([3, 10, 200])('a line is boilerplate around the text and not in it, on %i pages', async (count) => {
    const roles = await rolesOf(count, (n) =>
      framed(`<h1>Module ${n}</h1><blockquote>Stable</blockquote><p>About ${n}</p>`),
    );
    expect(roles).toEqual({ main: ['Module 0', 'Stable', 'About 0'], boilerplate: ['Bee Club', 'Since 1901'] });
  });

  test.for([
    ['a paragraph', (value: string) => `<p>${value}</p>`],
    ['a link', (value: string) => `<p><a href="/c">${value}</a></p>`],
    ['a box of its own', (value: string) => `<div class="meta">${value}</div>`],
  ] as const)('a value that most items share in %s is data', async ([, show]) => {
    const roles = await rolesOf(10, (n) =>
      framed(`<h1>Item ${n}</h1><p>About ${n}</p>${show(n < 7 ? 'Smokers' : `Kind ${n}`)}`),
    );
    expect(roles.main).toEqual(['Item 0', 'About 0', 'Smokers']);
  });

  test.for([
    [
      'a date',
      (n: number) => `<p>Aktualisiert am ${n + 1}. ${['Mai', 'Juni'][n % 2]} 2024</p>`,
      'Aktualisiert am 1. Mai 2024',
    ],
    [
      'a pager',
      (n: number) => `<div>← <a href="/a">Page ${n + 7}</a> <a href="/b">Page ${n + 9}</a> →</div>`,
      '← Page 7 Page 9 →',
    ],
  ] as const)('%s at the end of every page is secondary, though its text varies', async ([, end, line]) => {
    const roles = await rolesOf(4, (n) => `<main><h1>Topic ${n}</h1><p>About ${n}</p>${end(n)}</main>`);
    expect(roles).toEqual({ main: ['Topic 0', 'About 0'], secondary: [line] });
  });

  test('a side tree is no text, with the branch that only this page unfolds', async () => {
    const tree = (n: number) =>
      tagged(
        'li',
        ['Hives', 'Tools', `Part ${n}`, 'Honey'].map((name) => `<a href="/${name}">${name}</a>`),
      );
    const roles = await rolesOf(4, (n) => `<ul>${tree(n)}</ul><div><p>Topic ${n}</p></div>`);
    expect(roles).toEqual({ main: ['Topic 0'], secondary: ['Part 0'], boilerplate: ['Hives', 'Tools', 'Honey'] });
  });

  test('text in main stays, though every page ends with it', async () => {
    const roles = await rolesOf(4, (n) => `<main><h1>Topic ${n}</h1><div>Returns nothing</div></main>`);
    expect(roles).toEqual({ main: ['Topic 0', 'Returns nothing'] });
  });
});
