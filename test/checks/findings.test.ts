import { expect, test } from 'vitest';
import { type FindingFilters, Findings } from '../../src/check/findings.ts';
import type { Observation } from '../../src/check/rule.ts';
import { recurring } from '../../src/check/symptoms.ts';
import type { Inspection, PageError } from '../../src/model/inspection.ts';

const ORIGIN = 'https://site.test';
const link: Observation = { rule: 'broken-link', url: `${ORIGIN}/gone`, message: 'HTTP 404' };

function gather(pages: number, filters: Partial<FindingFilters> = {}): Findings {
  const findings = new Findings({ disableRules: [], ignoreMessages: [], ignoreUrls: [], levels: {}, ...filters }, [
    ORIGIN,
  ]);
  for (let index = 0; index < pages; index++) {
    const url = `${ORIGIN}/${index}`;
    const error: Observation = { rule: 'page-error', url, message: `Late by ${index} ms`, knownByMessage: true };
    findings.add([error, link, link], { foundOn: url, trail: () => [url] });
  }
  return findings;
}

test('a fault on many pages is one finding with a bounded list', () => {
  const findings = gather(1500).list();
  expect(findings).toMatchObject([
    { rule: 'broken-link', foundOnCount: 1500, trail: [`${ORIGIN}/0`] },
    { rule: 'page-error', foundOnCount: 1500, url: `${ORIGIN}/0` },
  ]);
  expect(findings[0]?.foundOn).toHaveLength(1000);
});

test.for<Partial<FindingFilters>>([
  { disableRules: ['page-error'] },
  { ignoreMessages: ['^Late'] },
  { ignoreUrls: ['/\\d$'] },
])('%j drops only what it names', (filters) => {
  expect(gather(2, filters).list()).toMatchObject([{ rule: 'broken-link', foundOnCount: 2 }]);
});

test('an error recurs if its wording or its place does', () => {
  const thrown = (message: string, line: number): PageError => ({
    message,
    stack: [{ name: '', file: 'a.js', line, column: 1 }],
  });
  const visit = (...exceptions: PageError[]): Inspection => ({
    exceptions,
    consoleErrors: [],
    requests: [],
    insecureUrls: [],
    withheld: [],
    waitedMs: 0,
  });
  const second = visit(thrown('order xyz', 1), thrown('only now', 2), thrown('known', 3));
  const { exceptions } = recurring(visit(thrown('order abc', 1)), second, new Set(['known']));
  expect(exceptions.map(({ message }) => message)).toEqual(['order xyz', 'known']);
});

test('a rule with too many findings says so', () => {
  const findings = gather(0);
  findings.add(
    Array.from({ length: 10_001 }, (_, index) => ({ ...link, url: `${ORIGIN}/${index}` })),
    { trail: () => [] },
  );
  expect(findings.list()).toHaveLength(10_000);
  expect(findings.overflows).toEqual(['only the first 10000 findings of broken-link are listed']);
});
