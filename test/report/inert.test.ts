import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defuse, inert } from '../../src/report/inert.ts';
import { formatJson } from '../../src/report/json.ts';

const ACTIVE = /[\p{Cc}\p{Bidi_Control}]|^\s*::|##\w*\[/u;
const pieces = [
  '\x1b[2J',
  '\x1b]0;x\x07',
  '\x9b',
  '\r',
  '\n',
  '\u202e',
  '\u2066',
  ':',
  '::',
  '#',
  '[',
  'vso',
  'error',
  ' ',
  '\\',
];
const hostile = fc.string({ unit: fc.constantFrom(...pieces) });

test('no text keeps a control character or a workflow command', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(inert(text)).not.toMatch(ACTIVE);
      expect(defuse(text)).not.toMatch(ACTIVE);
      expect(defuse(text)).toHaveLength(text.length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('JSON is inert too, and parses back to the same text', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(formatJson(text)).not.toMatch(ACTIVE);
      expect(JSON.parse(formatJson(text))).toBe(text);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(['std::vector::push_back', 'http://[::1]:3000/#a', '## Usage', '検索 שלום 👩‍💻'])(
  '"%s" is left as it is',
  (text) => {
    expect(inert(text)).toBe(text);
  },
);
