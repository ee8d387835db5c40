import { expect, onTestFinished, test, vi } from 'vitest';
import { couldWrite } from '../../src/auth/guard/write.ts';
import { textMatcher } from '../../src/gates/patterns.ts';
import { boundPatterns } from '../../src/job/bound-patterns.ts';
import { createJob } from '../../src/job/create-job.ts';
import type { Job } from '../../src/model/job.ts';
import { runCrawl } from '../../src/run/crawl.ts';
import { rulesByPath } from '../crawl/harness.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const JOB = createJob({ seeds: ['https://example.com/'] });
/** JavaScript's engine would need centuries to find that the first does not match the second. */
const [EXPLOSIVE, BAIT] = ['/(a+)+$', `/${'a'.repeat(80)}!`];

test.for<[Partial<Job>, RegExp]>([
  [{ include: ['/docs/(?!old)'] }, /^include has the pattern "\/docs\/\(\?!old\)".*without lookarounds/],
  [{ exclude: ['ok', String.raw`(\w)\1`] }, /^exclude has the pattern "\(\\w\)\\1".*back-references/],
  [{ exclude: [String.raw`(?<a>x)\k<a>`] }, /back-references/],
  [{ allowRequests: ['(a{100}){100}'] }, /^allowRequests .*counts at 1000 or less/],
  [{ include: ['a'.repeat(501)] }, /"a{80}…", which is longer than 500 characters/],
  [{ include: Array<string>(100).fill('a'), exclude: ['last'] }, /^exclude .*"last".* past the 100 patterns/],
  [{ include: ['a{1000}', 'b{1000}'], exclude: ['c{1000}'] }, /^exclude .*"c\{1000\}".* 3000 instructions/],
  [
    { pipelines: [{ name: 'p', steps: [{ kind: 'condition', url: '(?<=a)b', negate: false }], actions: [] }] },
    /^pipelines has the pattern "\(\?<=a\)b"/,
  ],
])('a pattern that could be costly is refused by name: %#', ([patterns, message]) => {
  expect(() => boundPatterns({ ...JOB, ...patterns })).toThrow(message);
});

test('everyday patterns match as they do in JavaScript', () => {
  const texts = ['https://a.test/docs/v12/x.html', 'https://a.test/café?page=2', String.raw`https://a.test/A.PDF\k<`];
  const sources = String.raw`\/docs\/v\d+/ \.(?:html|pdf)$ [?&]page=\d ^https://[^/]+/c caf\u00e9 (?<n>A)\b \\k<`;
  for (const source of sources.split(' ')) {
    const found = texts.filter(textMatcher([source], true));
    expect(found, source).toEqual(texts.filter((text) => new RegExp(source).test(text)));
    expect(found, source).toHaveLength(1);
  }
});

test('a pattern that would backtrack without end lets the crawl finish', async () => {
  const site = await serve({ '/': page('Home', { links: [BAIT, '/aaa'] }), [BAIT]: page('Bait') });
  const job = createJob({ seeds: [site.url()], dataDir: tempDir(), render: 'never', exclude: [EXPLOSIVE] });
  const result = await runCrawl(boundPatterns(job));
  expect(result.indexed).toBe(2);
  expect(rulesByPath(result.skipped)).toEqual({ '/aaa': 'exclude' });

  const settings = boundPatterns({ ...JOB, allowRequests: [EXPLOSIVE] });
  const allows = (path: string): boolean => !couldWrite({ method: 'PUT', url: site.url(path) }, settings);
  expect([allows(BAIT), allows('/aaa')]).toEqual([false, true]);
});

test('patterns that hold the thread too long at a stretch are stopped, and may go on after a break', async () => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 2000));
  onTestFinished(() => clock.mockRestore());
  const match = textMatcher(['slow'], true);
  expect([match('slow'), match('slow')]).toEqual(['slow', 'slow']);
  expect(() => match('slow')).toThrow(/more than 3 s at a stretch/);
  await new Promise(setImmediate);
  expect(match('slow')).toBe('slow');
});

test.for([
  ['question marks', '?'.repeat(1e6)],
  ['schemes', '://'.repeat(1e6)],
  ['spaces', `a${' '.repeat(1e6)}b`],
])('an option of a million %s is refused without backtracking for minutes', ([, value = '']) => {
  expect(() => createJob({ seeds: JOB.seeds, expect: [value] })).toThrow(/must have the form/);
});
