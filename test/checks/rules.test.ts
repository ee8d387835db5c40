import { describe, expect, test } from 'vitest';
import { CRASH_PHRASES, Crashes } from '../../src/check/crashes.ts';
import { brokenAnchor, TARGET_RULES } from '../../src/check/link-rules.ts';
import { PAGE_RULES } from '../../src/check/page-rules.ts';
import { minPages } from '../../src/check/site-rules.ts';
import { whyUnreachable } from '../../src/check/why-unreachable.ts';
import type { Inspection, TroubledRequest } from '../../src/model/inspection.ts';
import type { FailureRule, Outcome } from '../../src/model/outcome.ts';

const URL = 'https://site.test/a';
const GONE: Outcome = { kind: 'gone', rule: 'status', reason: 'HTTP 404 Not Found' };
const SOFT: Outcome = { kind: 'gone', rule: 'soft-404', reason: 'soft 404' };
const failed = (rule: FailureRule, reason = ''): Outcome => ({ kind: 'failed', rule, reason });

test.for<[Outcome, own: string[], external: string[]]>([
  [{ kind: 'indexed' }, [], []],
  [{ kind: 'skipped', rule: 'robots', reason: '' }, [], []],
  [GONE, ['broken-link'], ['broken-link']],
  [{ ...failed('status', 'HTTP 500'), status: 500 } as Outcome, ['broken-link'], ['third-party-failure']],
  [{ ...failed('status', 'HTTP 403'), status: 403 } as Outcome, ['login-required'], []],
  [{ ...failed('status', 'HTTP 429'), status: 429 } as Outcome, ['broken-link'], []],
  [failed('network', 'host not found'), ['broken-link'], ['broken-link']],
  [failed('network', 'connection refused'), ['broken-link'], ['third-party-failure']],
  [failed('timeout'), ['timeout'], ['third-party-failure']],
  [failed('redirect-loop'), ['redirect-loop'], ['third-party-failure']],
  [failed('too-large'), [], []],
])('a link that ends in %j', ([outcome, own, external]) => {
  const rules = (isExternal: boolean): string[] =>
    TARGET_RULES.flatMap((rule) => rule({ url: URL, outcome, external: isExternal })).map(({ rule }) => rule);
  expect([rules(false), rules(true)]).toEqual([own, external]);
});

test.for<[Outcome, string]>([
  [SOFT, 'soft-404'],
  [failed('blank'), 'blank-page'],
  [failed('login-wall'), 'login-required'],
  [failed('crash'), 'page-error'],
  [failed('error-screen'), 'page-error'],
])('a page that ends in %j is a %s', ([outcome, name]) => {
  expect(TARGET_RULES.flatMap((rule) => rule({ url: URL, outcome, external: false }))).toMatchObject([{ rule: name }]);
});

describe('a page', () => {
  type Facts = Partial<Inspection> & { title?: string; outcome?: Outcome; signedIn?: boolean; lines?: string[] };
  function judged({
    title = 'A',
    outcome = { kind: 'indexed' },
    signedIn = false,
    lines = ['All is well'],
    ...rest
  }: Facts): string[] {
    const inspection = {
      exceptions: [],
      consoleErrors: [],
      requests: [],
      insecureUrls: [],
      withheld: [],
      waitedMs: 0,
      ...rest,
    };
    const text = { ownLines: () => lines, mayBeShort: true, readsAsAnother: false, asksForPassword: false };
    const page = { url: URL, title, outcome, inspection, ...text };
    const others = PAGE_RULES.flatMap((rule) => rule(page, { signedIn, slowPageMs: 3000 }));
    return [...new Crashes([page]).of(page).observations, ...others].map(({ rule, message }) => `${rule}: ${message}`);
  }
  const said = (message: string): Inspection['exceptions'] => [{ message, stack: [] }];
  const asked = (request: Partial<TroubledRequest>): TroubledRequest[] => [
    { url: 'https://site.test/x', method: 'GET', type: 'data', own: true, ...request },
  ];
  const tracker: Inspection['withheld'] = [{ type: 'script', url: 'https://js.sentry-cdn.com/a.js' }];

  test.for<[Facts, string]>([
    [{ exceptions: said('Error: boom'), consoleErrors: said('Error: boom') }, 'page-error: Error: boom'],
    [
      { exceptions: said('ReferenceError: cart is not defined'), withheld: tracker },
      'page-error: ReferenceError: cart is not defined',
    ],
    [{ exceptions: said('Error: checkout was aborted') }, 'page-error: Error: checkout was aborted'],
    [{ exceptions: said('undefined') }, 'page-error: an exception or a rejection that gives no reason'],
    [{ exceptions: said('TypeError: Failed to fetch') }, 'page-error: TypeError: Failed to fetch'],
    [{ exceptions: said('Minified React error #418') }, 'console-error: hydration mismatch: Minified React error #418'],
    [
      { consoleErrors: said('Hydration completed but contains mismatches.') },
      'console-error: hydration mismatch: Hydration completed but contains mismatches.',
    ],
    [
      { requests: asked({ method: 'POST', status: 500 }) },
      'failed-request: POST request failed: HTTP 500 Internal Server Error',
    ],
    [{ requests: asked({ status: 401 }), signedIn: true }, 'failed-request: GET request failed: HTTP 401 Unauthorized'],
    [
      { requests: asked({ type: 'script', status: 200, isHtml: true }) },
      'failed-request: script was answered with an HTML page',
    ],
    [
      { requests: asked({ type: 'font', own: false, error: 'host not found' }) },
      'third-party-failure: font failed: host not found',
    ],
    [{ insecureUrls: ['http://site.test/a.png'] }, 'mixed-content: requested without TLS by an https page'],
    [{ title: '' }, 'missing-title: the page has no title'],
    [{ waitedMs: 4200 }, 'slow-page: waited 4.2s for the server'],
  ])('with %j has one finding', ([facts, finding]) => {
    expect(judged(facts)).toEqual([finding]);
  });

  test.for(CRASH_PHRASES)('that says only "%s" has crashed', (phrase) => {
    const line = `${phrase[0]?.toUpperCase()}${phrase.slice(1)}!`;
    expect(judged({ lines: [line] })).toEqual([`page-error: shows "${line}" in place of its content`]);
    expect(judged({ lines: [line, 'What to do then. '.repeat(20)] })).toEqual([]);
  });

  test.for<Facts>([
    { exceptions: said('AbortError: signal is aborted without reason') },
    { exceptions: said('ReferenceError: Sentry is not defined'), withheld: tracker },
    { exceptions: said('TypeError: Failed to fetch'), withheld: [{ type: 'data', url: 'https://sentry.io/' }] },
    { consoleErrors: said('Could not load AbortError: The user aborted a request.') },
    { requests: asked({ status: 401 }) },
    { requests: asked({ status: 200, isHtml: true }) },
    { requests: asked({ url: 'https://site.test/favicon.ico', type: 'image', status: 404 }) },
    { requests: asked({ status: 404 }), consoleErrors: said('No route'), title: '', outcome: SOFT },
    { waitedMs: 3000 },
  ])('with %j has none', (facts) => {
    expect(judged(facts)).toEqual([]);
  });
});

test.for([
  ['caf%C3%A9', 0],
  ['top', 0],
  ['install', 0],
  ['café:~:text=x', 0],
  [':~:text=x', 0],
  ['tab=2', 0],
  ['Café', 1],
  ['100%', 1],
] as const)('the anchor #%s gives %d findings', ([fragment, count]) => {
  expect(brokenAnchor(URL, fragment, (name) => ['café', 'user-content-install'].includes(name))).toHaveLength(count);
});

test('too few pages are a finding', () => {
  expect([minPages(URL, 4, 5).length, minPages(URL, 5, 5).length]).toEqual([1, 0]);
});

test.for([
  ['connection refused', true],
  ['certificate not trusted (--insecure accepts it)', false],
] as const)('after "%s", that waiting may help is %s', ([reason, mayHelp]) => {
  const problem = whyUnreachable([{ key: URL, url: URL, depth: 0, outcome: failed('network', reason) }], [], true);
  expect(problem?.includes('--wait-for-server')).toBe(mayHelp);
});
