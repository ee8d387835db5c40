import { expect, test } from 'vitest';
import { compare } from '../../src/check/baseline.ts';
import { stableMessage, stableUrl } from '../../src/check/stable.ts';
import type { BaselineEntry } from '../../src/model/finding.ts';
import { finding } from './finding.ts';

const OWN = 'https://pr-7.site.test:8443';

test.for([
  [`${OWN}/assets/index-Bx_q-LmN.js`, '/assets/index-*.js'],
  [`${OWN}/assets/index-a1b2c3d4.js`, '/assets/index-*.js'],
  [`${OWN}/static/main.3f9a1c0e.chunk.css`, '/static/main.*.chunk.css'],
  [`${OWN}/chunk-QWERTYUI.js?v=17`, '/chunk-*.js?v=*'],
  [`${OWN}/_next/data/Xk2_9fLq0-aB3dE5gH7jK/a.json`, '/_next/data/*/a.json'],
  ['http://api.test:3000/cart?id=7', 'http://api.test/cart?id=7'],
  [`${OWN}/assets/index-Bx9_k2qa.js`, '/assets/index-*.js'],
  [`${OWN}/assets/index-Dkqzmwpa.css`, '/assets/index-*.css'],
  [`${OWN}/assets/logo-x9_k2q-a.png`, '/assets/logo-*.png'],
  [`${OWN}/builds/3f9a1c0/js/app.js`, '/builds/*/js/app.js'],
  [`${OWN}/app.css?id=3f9a1c0e77aa`, '/app.css?id=*'],
  [`${OWN}/app.js?3f9a1c0e`, '/app.js?*'],
  [`${OWN}/uploads/3f9a1c0e/a.png`, '/uploads/3f9a1c0e/a.png'],
  [`${OWN}/team-Margaret.png`, '/team-Margaret.png'],
  [`${OWN}/user-settings.js`, '/user-settings.js'],
  [`${OWN}/photo-20240101.png`, '/photo-20240101.png'],
  [`${OWN}/hero-1920x1080.png`, '/hero-1920x1080.png'],
])('%s is known as %s', ([url = '', subject]) => {
  expect(stableUrl(url, [OWN])).toBe(subject);
});

test('a message loses its host, hashes, places and ids', () => {
  const message = `No ${OWN}/a-0a1b2c3d.js:1:99 on pr-7.site.test (3f2504e0-4f89-11d3-9a0c-0305e82c3301), status 500`;
  expect(stableMessage(message, [OWN])).toBe('No /a-*.js* on * (*), status 500');
});

const entries: BaselineEntry[] = [
  { rule: 'broken-link', subject: '/mended' },
  { rule: 'broken-link', subject: '/gone' },
];
const [old, fresh] = [finding(), finding({ subject: '/fresh' })];

test('findings are new, known or mended', () => {
  expect(compare([old, fresh], entries, { sawAll: true, disableRules: [] })).toEqual({
    findings: [fresh],
    known: [old],
    mended: [entries[0]],
    next: [{ rule: 'broken-link', subject: '/fresh' }, entries[1]],
  });
});

test('what was not looked for is not mended, and stays in the baseline', () => {
  const kept = { mended: [], next: entries.toReversed() };
  expect(compare([], entries, { sawAll: false, disableRules: [] })).toMatchObject(kept);
  expect(compare([], entries, { sawAll: true, disableRules: ['broken-link'] })).toMatchObject(kept);
});

test('too few pages never enter a baseline', () => {
  const few = finding({ rule: 'min-pages', subject: '/' });
  expect(compare([few], [few], { sawAll: true, disableRules: [] })).toMatchObject({ findings: [few], known: [] });
  expect(compare([few], [], { sawAll: true, disableRules: [] }).next).toEqual([]);
});

test('nothing is mended while a page is newly locked', () => {
  const wall = { ...finding(), rule: 'login-required' as const, subject: '/orders' };
  const old: BaselineEntry = { rule: 'broken-link', subject: '/old' };
  const coverage = { sawAll: true, disableRules: [] };
  expect(compare([wall], [old], coverage).mended).toEqual([]);
  expect(compare([wall], [old, wall], coverage).mended).toEqual([old]);
});
