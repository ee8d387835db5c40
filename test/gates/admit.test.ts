import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createUrlGate, traceUrlGates } from '../../src/gates/admit.ts';
import { isOwnForm, scopeOf } from '../../src/gates/scope.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { UrlRule, UrlRules } from '../../src/model/url-rules.ts';
import { awkwardUrl, SEEDED } from './arbitraries.ts';

const SITE = 'https://site.test';
const OPEN: UrlRules = { scopes: [`${SITE}/`], seeds: [], include: [], exclude: [], robots: {}, signedIn: false };

function refusedBy(path: string, rules: Partial<UrlRules> = {}): UrlRule | undefined {
  return createUrlGate({ ...OPEN, ...rules })(SITE + path)?.rule;
}

describe('scope', () => {
  it('narrows to a seed only if that ends in a slash', () => {
    expect(scopeOf(`${SITE}/docs/?lang=en`, 'seed')).toBe(`${SITE}/docs/`);
    expect(scopeOf(`${SITE}/docs/intro`, 'seed')).toBe(`${SITE}/`);
    expect(scopeOf(`${SITE}/docs/`, 'origin')).toBe(`${SITE}/`);
  });

  it('holds a folder, with or without its slash, and all under it', () => {
    const paths = ['/docs', '/docs?x=1', '/docs/', '/%64ocs/a', '/docs-old', '/docs/../a', '/', ':8443/docs/'];
    expect(paths.filter((path) => !refusedBy(path, { scopes: [`${SITE}/docs/`] }))).toEqual(paths.slice(0, 4));
  });

  it.each([
    ['http://site.test/', 'https://www.site.test/a', true],
    ['https://www.site.test/', SITE, true],
    [SITE, `${SITE}/a`, false],
    [SITE, 'http://site.test/', false],
    [SITE, 'https://app.site.test/', false],
    [SITE, `${SITE}:8443/`, false],
  ])('from %s, %s is its own form: %s', (seed, target, expected) => {
    expect(isOwnForm(seed, target)).toBe(expected);
  });
});

it.each([
  '/a/b/a',
  '/2020/01/01',
  '/docs/next.js',
  '/README.md',
  '/v1.zip/notes',
  '/view?file=a.pdf',
  '/s?tag=a&tag=b&tag=c&tag=d',
  '/login?next=/account?tab=1',
  '/docs/how-to-sign-out',
  '/search?q=logout',
  '/docs/delete-account',
  '/cancellation-policy',
])('admits %s, signed in or not', (path) => {
  expect([refusedBy(path), refusedBy(path, { signedIn: true })]).toEqual([undefined, undefined]);
});

it.each<[UrlRule, string, string]>([
  ['url-length', 'an overlong URL', `/${'a'.repeat(LIMITS.urlLength)}`],
  ['file', 'a PDF', '/report.PDF?v=2'],
  ['trap', 'a very deep path', Array.from({ length: LIMITS.pathDepth + 1 }, (_, n) => `/${n}`).join('')],
  ['trap', 'a repeating run of segments', '/a/b'.repeat(4)],
  ['trap', 'a repeating hash route', `/#${'/more'.repeat(4)}`],
  ['trap', 'too many parameters', `/?${Array.from({ length: LIMITS.queryParameters + 1 }, (_, n) => n).join('&')}`],
  ['trap', 'a repeating parameter', `/?${'sort=up&'.repeat(4)}`],
  ['trap', 'a URL nested in itself', '/login?next=%2Fjoin%253Fnext%253D%252F'],
])('the %s gate refuses %s', (rule, _name, path) => {
  expect(refusedBy(path)).toBe(rule);
});

it.each([
  ['/orders/7/delete', 'action'],
  ['/keys/revokeAll', 'action'],
  ['/post.php?action=remove', 'action'],
  ['/post.php?id=1&_wpnonce=f', 'action'],
  ['/docs/auth/logout', 'sign-out'],
  ['/cli/logout', 'sign-out'],
  ['/users/sign_out', 'sign-out'],
  ['/Logout.aspx', 'sign-out'],
  ['/#/logout', 'sign-out'],
  ['/index.php?route=account/logout', 'sign-out'],
  ['/index.php?title=Special:UserLogout', 'sign-out'],
])('refuses %s only when signed in', (path, rule) => {
  expect([refusedBy(path), refusedBy(path, { signedIn: true })]).toEqual([undefined, rule]);
});

it('matches patterns against the published URL, escaped or not', () => {
  const rules = { include: ['/café/'], exclude: ['\\?'] };
  expect(refusedBy('/caf%C3%A9/a?utm_source=x', rules)).toBeUndefined();
  expect(refusedBy('/café/a?page=2', rules)).toBe('exclude');
  expect(refusedBy('/bar/a', rules)).toBe('include');
});

it('holds robots.txt against the URL as it is requested', () => {
  const robots = { [SITE]: 'User-agent: *\nDisallow: /*utm_' };
  expect([refusedBy('/a?utm_source=x', { robots }), refusedBy('/a', { robots })]).toEqual(['robots', undefined]);
});

it('lets a seed past its own rules, but not past robots.txt', () => {
  const rules = { seeds: [`${SITE}/logout`], scopes: [], include: ['docs'], exclude: ['log'], signedIn: true };
  expect(refusedBy('/logout#top', rules)).toBeUndefined();
  expect(refusedBy('/logout', { ...rules, robots: { [SITE]: 'User-agent: *\nDisallow: /' } })).toBe('robots');
});

it('traces the gates up to the first refusal', () => {
  expect(traceUrlGates({ ...OPEN, include: ['docs'] }, `${SITE}/a.pdf`)).toEqual([
    { rule: 'scope' },
    { rule: 'url-length' },
    { rule: 'include', refusal: 'matches no --include' },
  ]);
});

it('judges any text without throwing', () => {
  const gate = createUrlGate({
    ...OPEN,
    exclude: ['B'],
    robots: { [SITE]: 'User-agent:*\nDisallow:/*a' },
    signedIn: true,
  });
  const property = fc.property(fc.oneof(awkwardUrl, fc.string()), (text) => {
    expect(() => gate(text)).not.toThrow();
  });
  fc.assert(property, SEEDED);
});
