import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseRobots } from '../../src/gates/robots.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { awkwardText, SEEDED } from './arbitraries.ts';

function allows(text: string, path: string): boolean {
  return parseRobots(text).allows(`https://site.test${path}`);
}

describe('rules', () => {
  it.each([
    ['/*?f[a]=', '/s?f[a]=1', '/s?f=1'],
    ['/a|b', '/a%7cb', '/ab'],
    ["/*?q={'", "/s?q={'x", '/s?q=x'],
    ['/~me', '/%7Eme', '/me'],
    ['/%61dmin', '/admin', '/Admin'],
    ['/a%2Fb', '/a%2fb', '/a/b'],
    ['/café', '/caf%C3%A9', '/cafe'],
    ['/a%2Ab', '/a*b', '/axb'],
    ['/a$b', '/a$b', '/a'],
    ['/*?', '/a?', '/a'],
    ['/*.bak$', '/old.bak#/x', '/old.bak?v=1'],
    ['/', '/a', '/robots.txt'],
  ])('%s bars %s and not %s', (pattern, barred, open) => {
    const text = `User-agent: *\nDisallow: ${pattern}`;
    expect([allows(text, barred), allows(text, open)]).toEqual([false, true]);
  });

  it('obeys the longest rule, and allows on a tie', () => {
    const text = 'User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b/c\nDisallow: /t\nAllow: /t';
    expect(['/a/x', '/a/b', '/a/b/c', '/t'].filter((path) => allows(text, path))).toEqual(['/a/b', '/t']);
  });

  it('refuses a URL that would take too long to judge, and no other', () => {
    const text = `User-agent: *\n${'Disallow: /*a*a*a*a*a*a*/\n'.repeat(15_000)}`;
    expect([allows(text, `/${'a'.repeat(2000)}`), allows(text, '/other')]).toEqual([false, true]);
  });

  it('bars every path that is written out as a rule', () => {
    const property = fc.property(awkwardText, (rest) => {
      const { pathname, search } = new URL(`https://site.test/${rest}`);
      const pattern = (pathname + search).replaceAll('$', '%24');
      expect(allows(`User-agent: *\nDisallow: ${pattern}`, pathname + search)).toBe(false);
    });
    fc.assert(property, SEEDED);
  });
});

describe('groups', () => {
  it.each([
    ['follows a byte order mark', '\uFEFFUser-agent: *\rDisallow: /a # old'],
    ['has text after the token', 'User-agent: Render-Crawl/1.0 (docs)\nDisallow: /a'],
    ['has other lines between its agents', 'User-agent: render-crawl\nCrawl-delay: 1\nUser-agent: b\nDisallow: /a'],
    ['is split in two', 'User-agent: render-crawl\nDisallow: /b\nUser-agent: render-crawl\nDisallow: /a'],
  ])('obeys a group that %s', (_name, text) => {
    expect(allows(text, '/a')).toBe(false);
  });

  it('prefers its own group to the general one, even an empty one', () => {
    expect(allows('User-agent: *\nDisallow: /\nUser-agent: render-crawl', '/a')).toBe(true);
  });

  it('ignores a group whose name only begins alike', () => {
    expect(allows('User-agent: render\nUser-agent: render-crawler\nDisallow: /', '/a')).toBe(true);
  });
});

it.each([
  ['1.5', 1500],
  ['1e9', LIMITS.crawlDelayMs],
  ['-1', undefined],
  ['', undefined],
])('reads a Crawl-delay of "%s" as %s ms, whatever other crawlers are told', (value, delayMs) => {
  const text = `User-agent: *\nCrawl-delay: ${value}\nUser-agent: other\nCrawl-delay: 30`;
  expect(parseRobots(text).crawlDelayMs).toBe(delayMs);
});

it('lists sitemaps wherever they stand', () => {
  const text = 'Sitemap: https://site.test/a.xml\nUser-agent: other\nsitemap: /b.xml\nSitemap:';
  expect(parseRobots(text).sitemaps).toEqual(['https://site.test/a.xml', '/b.xml']);
});
