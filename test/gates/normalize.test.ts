import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mapOrigin } from '../../src/url/map-origin.ts';
import { documentUrl, isHashRoute, parseHttpUrl, requestUrl, urlKey } from '../../src/url/normalize.ts';
import { awkwardUrl, SEEDED } from './arbitraries.ts';

const SITE = 'https://site.test';

describe('urlKey', () => {
  it('unifies the host and drops credentials and the default port', () => {
    expect(urlKey('HTTPS://me:pw@Site.TEST:443')).toBe(`${SITE}/`);
  });

  it.each([
    ['/a/./b/../c', '/a/c'],
    ['/a/.b/../c', '/a/c'],
    ['/%7eme/%c3%a9', '/~me/%C3%A9'],
    ['/a|b^c', '/a%7Cb%5Ec'],
    ['/100%', '/100%25'],
    ['/s?b=2&a=9&a=1', '/s?a=9&a=1&b=2'],
    ['/s?q=a+b&f[x]=1', '/s?f%5Bx%5D=1&q=a%20b'],
    ['/s?utm_source=x&&id=1&PHPSESSID=f', '/s?id=1'],
    ['/s?', '/s'],
    ['/cart;jsessionid=AB12?x=1', '/cart?x=1'],
    ['/a#usage', '/a'],
    ['/#/', '/'],
    ['/#!', '/'],
    ['/#!/', '/'],
    ['/#/#top', '/'],
    ['/#/guide#usage', '/#/guide'],
    ['/#/s?b=1&gclid=7&a=2', '/#/s?a=2&b=1'],
  ])('turns %s into %s', (given, key) => {
    expect(urlKey(SITE + given)).toBe(SITE + key);
  });

  it.each(['/Case/', '/a%2Fb', '/a%252Fb', '/a//b', '/f?flag', '/s?ref=v2&sid=4&source=a', '/#!x', '/a;v=1'])(
    'leaves %s as it is',
    (path) => {
      expect(urlKey(SITE + path)).toBe(SITE + path);
    },
  );

  it('is its own key, and that of the requested and the published form', () => {
    const property = fc.property(awkwardUrl, (url) => {
      const key = urlKey(url);
      expect([key, requestUrl(url), documentUrl(url)].map(urlKey)).toEqual([key, key, key]);
    });
    fc.assert(property, SEEDED);
  });
});

describe('requestUrl', () => {
  it.each(['/q?b=2&a=1&utm_source=x', '/a?', '/%7eme', '/#/guide#usage'])('keeps %s as it was linked', (path) => {
    expect(requestUrl(SITE + path)).toBe(SITE + path);
  });

  it.each(['https://me:pw@site.test/a', `${SITE}/a#usage`, `${SITE}/a#`, `${SITE}/a#!/`])('trims %s', (url) => {
    expect(requestUrl(url)).toBe(`${SITE}/a`);
  });
});

it('publishes a URL without tracking, in the order it was linked', () => {
  expect(documentUrl(`${SITE}/%7ea;jsessionid=1?b=x+y&fbclid=3&a=1#top`)).toBe(`${SITE}/%7ea?b=x+y&a=1`);
});

it('tells routes from anchors', () => {
  expect(['#/a', '#!a', '#/', '#a', '#', ''].filter(isHashRoute)).toEqual(['#/a', '#!a', '#/']);
});

it('parses http(s) URLs and nothing else', () => {
  expect(parseHttpUrl('../b', `${SITE}/a/c`)?.href).toBe(`${SITE}/b`);
  for (const text of ['mailto:a@site.test', 'http://a b/', '/relative', '']) expect(parseHttpUrl(text)).toBeUndefined();
});

it('maps only an origin that is named exactly', () => {
  const map = (url: string): string => mapOrigin(url, { [SITE]: 'http://localhost:3000' });
  expect(map('https://SITE.test:443/a?#/b')).toBe('http://localhost:3000/a?#/b');
  for (const other of [`${SITE}.other.test/`, `${SITE}:8443/`, 'not a url']) expect(map(other)).toBe(other);
});
