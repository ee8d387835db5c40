import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProgressDisplay, type Verbosity } from '../../src/cli/progress-display.ts';
import { paletteFor } from '../../src/cli/terminal.ts';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', '1');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function shown(verbosity: Verbosity, terminal = {}): string {
  let text = '';
  const display = new ProgressDisplay({ ...terminal, write: (chunk) => (text += chunk) }, verbosity);
  const progress = { done: 20, queued: 5, failed: 0 };
  display.show({ type: 'phase', phase: 'crawling' });
  display.show({ type: 'notice', level: 'info', message: 'Hello.' });
  display.show({ type: 'page', url: '/a', outcome: { kind: 'indexed' }, path: 'full', durationMs: 40, progress });
  vi.advanceTimersByTime(10_000);
  display.show({ type: 'notice', level: 'warning', message: 'Careful.' });
  display.close();
  return text;
}

test('a log gets notices and a plain line now and then', () => {
  expect(shown({})).toBe('Hello.\nCrawling: 20 done, 5 queued, 0 failed, 2.0 pages/s, 10.0s\nWarning: Careful.\n');
});

test('verbose names each page', () => {
  expect(shown({ verbose: true })).toContain('Fetched: /a (full load, 40ms)\n');
});

test('quiet keeps only warnings, also at a terminal', () => {
  expect(shown({ quiet: true }, { isTTY: true })).toBe('Warning: Careful.\n');
});

test('at a terminal the live line fits, and only notices stay behind', () => {
  const rows = shown({}, { isTTY: true, columns: 45 })
    .split('\n')
    .map((row) => row.split('\r\x1b[K'));
  expect(rows.map((drafts) => drafts.at(-1))).toEqual(['Hello.', 'Warning: Careful.', '']);
  expect(rows.flat()).toContain('Crawling: 20 done, 5 queued, 0 failed');
  expect(Math.max(...rows.flat().map((draft) => draft.length))).toBeLessThan(45);
});

test('colour needs a terminal and no NO_COLOR', () => {
  const red = (isTTY: boolean, env = {}): string => paletteFor({ isTTY, write: () => true }, env).red('x');
  expect([red(true), red(false), red(true, { NO_COLOR: '1' })]).toEqual(['\x1b[31mx\x1b[39m', 'x', 'x']);
});
