import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { formatAnnotations, formatStepSummary } from '../../src/check/reports/github.ts';
import { formatHtml } from '../../src/check/reports/html.ts';
import { formatJunit } from '../../src/check/reports/junit.ts';
import { formatSarif } from '../../src/check/reports/sarif.ts';
import { formatCheckSummary } from '../../src/check/reports/summary.ts';
import type { CheckResult } from '../../src/model/finding.ts';
import { finding } from './finding.ts';

const HOSTILE = '<img src=x> "&" ]]> [a](b) {0} 50% \u001b[31m\u0001\uffff\n::error::pwned';
const hostile = finding({
  rule: 'page-error',
  url: 'https://site.test/a?b=[1]|2',
  message: HOSTILE,
  subject: HOSTILE,
  stack: [{ name: HOSTILE, file: HOSTILE, line: 1, column: 2 }],
});
const footer = finding({
  foundOn: ['/a', '/b', '/c', '/d'].map((path) => `https://site.test${path}`),
  foundOnCount: 500,
  trail: ['/', '/a', '/gone'].map((path) => `https://site.test${path}`),
});

function resultWith(parts: Partial<CheckResult>): CheckResult {
  return {
    status: 'failed',
    seeds: ['https://site.test/'],
    failOn: 'error',
    pages: 500,
    findings: [],
    known: [],
    mended: [],
    skipped: [],
    complete: true,
    incompleteBecause: [],
    startedAt: '2026-01-02T03:04:05.678Z',
    durationMs: 72_000,
    ...parts,
  };
}

const summary = (result: CheckResult): string =>
  formatCheckSummary(result, { verbose: false, palette: picocolors.createColors(false) });

test('the summary says where a finding is, and how to get there', () => {
  expect(summary(resultWith({ findings: [footer], mended: [{ rule: 'soft-404', subject: '/old' }] }))).toBe(
    `error broken-link (1)
  https://site.test/gone
    HTTP 404 Not Found
    found on /a, /b, /c and 497 more
    way there: / → /a → /gone

Mended since the baseline (1):
  soft-404 /old

Checked 500 pages in 1m12s
Failed: 1 error, 0 warnings`,
  );
});

test.for([
  ['JUnit', formatJunit],
  ['the step summary', formatStepSummary],
  ['HTML', (result: CheckResult) => formatHtml({ result, screenshots: new Map() })],
] as const)('text stays text in %s', ([, format]) => {
  const text = format(resultWith({ findings: [hostile] }));
  expect(text).toContain('&lt;img src=x&gt; &quot;&amp;&quot;');
  expect(text).not.toMatch(/<img src=x|\]\]>|\[a\]|[^\P{Cc}\n]|\uffff/u);
});

test('text gives a terminal or a runner no command', () => {
  const result = resultWith({ findings: [hostile] });
  expect(summary(result)).not.toMatch(/[^\P{Cc}\n]|::error/u);
  expect(formatAnnotations(result)).toMatch(/^::error title=page-error::(?!.*::)\P{Cc}* 50%25 \P{Cc}*\n$/u);
});

test('JUnit fails the findings that fail the check, and skips the others', () => {
  const findings = [footer, finding({ rule: 'slow-page', severity: 'warning' })];
  const known = [finding({ subject: '/known' })];
  expect(formatJunit(resultWith({ findings, known }))).toContain('failures="1" errors="0" skipped="2"');
  expect(formatJunit(resultWith({ findings, known }))).toMatch(/<skipped>known: .*<skipped>warning: /s);
  expect(formatJunit(resultWith({ findings, known, failOn: 'warning' }))).toContain(
    'failures="2" errors="0" skipped="1"',
  );
  expect(formatJunit(resultWith({ problem: 'down' }))).toContain('tests="1" failures="0" errors="1"');
});

test('SARIF has valid URIs, no links from the site, and the state of each result', () => {
  const sarif = JSON.parse(
    formatSarif(resultWith({ findings: [hostile], known: [footer] }), { version: '1', hasBaseline: true }),
  );
  const [{ tool, results }] = sarif.runs;
  expect(results).toMatchObject([
    {
      level: 'error',
      baselineState: 'new',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'https://site.test/a?b=%5B1%5D%7C2' } } }],
    },
    { ruleId: 'broken-link', baselineState: 'unchanged' },
  ]);
  expect(results[0].message.text).toContain('\\[a\\](b) {{0}}');
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('page-error');
});
