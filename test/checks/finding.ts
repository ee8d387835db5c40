import type { CheckResult, Finding } from '../../src/model/finding.ts';

export function finding(parts: Partial<Finding> = {}): Finding {
  return {
    rule: 'broken-link',
    severity: 'error',
    url: 'https://site.test/gone',
    message: 'HTTP 404 Not Found',
    foundOn: ['https://site.test/'],
    foundOnCount: 1,
    trail: ['https://site.test/', 'https://site.test/gone'],
    subject: '/gone',
    ...parts,
  };
}

export function resultWith(parts: Partial<CheckResult>): CheckResult {
  return {
    status: 'failed',
    seeds: ['https://site.test/'],
    failOn: 'error',
    pages: 500,
    checked: [],
    unseen: [],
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
