import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { formatAnnotations, formatStepSummary } from '../../src/check/reports/github.ts';
import { formatHtml } from '../../src/check/reports/html.ts';
import { formatJunit } from '../../src/check/reports/junit.ts';
import { formatCheckSummary } from '../../src/check/reports/summary.ts';
import type { CheckResult } from '../../src/model/finding.ts';
import { finding, resultWith } from './finding.ts';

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

test.for([formatStepSummary, (result: CheckResult) => formatHtml({ result, screenshots: new Map() })])(
  'the changes against production are listed, as text',
  (format) => {
    const changed = [{ url: 'https://site.test/c', diff: [`- ${HOSTILE}`, '+ Twelve'] }];
    const changes = {
      against: 'https://live.test',
      added: ['https://site.test/a'],
      removed: ['https://live.test/r'],
      changed,
    };
    const text = format(resultWith({ changes }));
    for (const part of ['site.test/a', 'live.test/r', '- &lt;img src=x&gt;', '+ Twelve']) expect(text).toContain(part);
  },
);
