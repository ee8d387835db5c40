import picocolors from 'picocolors';
import { describe, expect, test } from 'vitest';
import type { CrawlResult, PageNote, TargetReport } from '../../src/model/result.ts';
import { formatExplanation } from '../../src/report/explanation.ts';
import { formatHits } from '../../src/report/hits.ts';
import { formatProgress } from '../../src/report/progress.ts';
import { formatSummary } from '../../src/report/summary.ts';

const palette = picocolors.createColors(false);

const target: TargetReport = {
  name: 'the embedded index',
  added: ['/new'],
  changed: ['/edited'],
  unchanged: 2,
  removed: [{ url: '/old', reason: 'HTTP 404' }],
  kept: [
    { url: '/a', reason: 'HTTP 503' },
    { url: '/b', reason: 'HTTP 503' },
  ],
};

function summary(fields: Partial<CrawlResult>, verbose = false): string {
  const result: CrawlResult = {
    status: 'published',
    sites: [],
    indexed: 4,
    removed: 1,
    complete: true,
    incompleteBecause: [],
    omissions: [],
    failures: [],
    gone: [],
    skipped: [],
    paths: { full: 3, 'in-app': 0, plain: 4, revalidated: 0 },
    targets: [target],
    holds: [],
    durationMs: 1234,
    ...fields,
  };
  return formatSummary(result, { verbose, palette });
}

const note = (url: string, rule: string, reason: string): PageNote => ({ url, rule, reason, foundOn: '/' });

describe('the summary', () => {
  test('tells what went wrong and what changed, and ends with the totals', () => {
    expect(
      summary({
        failures: [note('/a', 'status', 'HTTP 503')],
        gone: [note('/old', 'status', 'HTTP 404')],
        skipped: [note('/f', 'file', 'a file'), note('/p', 'robots', 'barred'), note('/q', 'robots', 'barred')],
        complete: false,
        incompleteBecause: ['the page cap was hit'],
      }),
    ).toBe(`Failed (1):
  /a
    HTTP 503, linked from /

Dead links (1):
  /old
    HTTP 404, linked from /

Skipped (3): 2 robots, 1 file

In the embedded index: 1 added, 1 changed, 1 removed, 2 unchanged, 2 kept
  - /old (HTTP 404)
  2 kept: HTTP 503

INCOMPLETE CRAWL: pages that it did not reach were neither indexed nor removed.
  the page cap was hit

Visited 3 by full load, 4 by plain HTTP in 1.2s
Indexed 4 unique pages
Failures: 1`);
  });

  test('bounds a long list unless it is verbose', () => {
    const failures = Array.from({ length: 50 }, (_, index) => note(`/p${index}`, 'timeout', 'timed out'));
    expect(summary({ failures })).toContain('… and 40 more');
    expect(summary({ failures }, true).match(/timed out/g)).toHaveLength(50);
  });

  test('of a dry run names every page of the plan', () => {
    const text = summary({ status: 'dry-run' });
    expect(text).toContain('  + /new\n  ~ /edited\n  - /old (HTTP 404)\n  2 kept: HTTP 503\n    /a\n    /b');
    expect(text).toContain('Nothing was written');
  });

  test('of a refused plan claims no change', () => {
    expect(summary({ status: 'refused' })).toContain('Plan for the embedded index: 1 to add, 1 to change, 1 to remove');
  });
});

test('a hit links to its section and marks its matches, also after a control character', () => {
  const hit = {
    url: 'https://a.com/x',
    title: 'Crawling\x1b[2J',
    site: '',
    section: { heading: 'Limits', anchor: 'limits', highlights: [] },
    titleHighlights: [],
    otherSections: [],
  };
  const text = formatHits(
    {
      source: 'the embedded index',
      total: 1,
      corrections: [],
      hits: [{ ...hit, snippet: 'Caps\x07and timeouts', highlights: [[9, 17]] }],
    },
    { ...palette, yellow: (match) => `<${match}>` },
  );
  expect(text).toBe(
    '1. Crawling › Limits\n   https://a.com/x#limits\n   Caps and <timeouts>\n\n1 hit from the embedded index',
  );
});

test('hits say how many more there are and what was meant, and link to a section under a hash route', () => {
  const section = { heading: 'Setup', anchor: '/guide?id=setup', highlights: [] };
  const hit = { url: 'https://a.com/#/guide', title: 'Guide', site: '', snippet: '', section };
  const hits = [{ ...hit, titleHighlights: [], highlights: [], otherSections: [] }];
  expect(formatHits({ source: 'the index', hits, total: 12, corrections: ['setup'] }, palette)).toBe(
    '1. Guide › Setup\n   https://a.com/#/guide?id=setup\n\n1 of 12 hits for "setup" from the index',
  );
});

test('an explanation names the gate that refused', () => {
  const text = formatExplanation(
    {
      url: 'https://a.com/private',
      key: 'https://a.com/private',
      gates: [{ rule: 'scope' }, { rule: 'robots', refusal: 'barred' }],
      outcome: { kind: 'skipped', rule: 'robots', reason: 'barred' },
    },
    { verbose: false, palette },
  );
  expect(text).toBe('https://a.com/private\n  skipped: barred\n\nGates\n  passed scope\n  refused by robots: barred');
});

test('an explanation shows secondary text apart, and as text', () => {
  const page = { title: 'A', description: '', lang: '', content: 'Own', sections: [], links: [] };
  const known = { url: 'https://a.com/', key: 'https://a.com/', gates: [], outcome: { kind: 'indexed' as const } };
  const print = (secondary?: string): string =>
    formatExplanation({ ...known, page: { ...page, secondary } }, { verbose: false, palette });
  expect(print('One\nTwo')).toContain('Text (3 characters)\n  Own\n\nSecondary text (7 characters)\n  One\n  Two');
  expect(print('\u001b[2J')).not.toContain('\u001b');
  expect(print()).not.toContain('Secondary');
});

test('progress drops whole figures to fit', () => {
  const progress = { done: 120, queued: 30, failed: 1 };
  expect(formatProgress(progress, 4000)).toBe('120 done, 30 queued, 1 failed, 30 pages/s, 4.0s');
  expect(formatProgress(progress, 4000, 24)).toBe('120 done, 30 queued');
});
