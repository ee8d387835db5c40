import { expect, test } from 'vitest';
import { extendSketch, resemblance, shareKept, shinglesOf, sketchOf } from '../../src/publish/plan/sketch.ts';
import { prose } from '../support/prose.ts';

const sketch = (text: string): string => sketchOf(shinglesOf(text));

test('a sketch stays as it is stored', () => {
  expect(sketch('Heat the oven to 200 °C. 東京')).toMatchInlineSnapshot(`"GdrPXYq+laPRjDpj4X+1S+2IS+T9nY3j"`);
});

test.for([0, 250, 500, 750, 1000])('estimates that %i of 1000 words are kept', (words) => {
  const kept = shareKept(sketch(prose('a', 1000)), shinglesOf(`${prose('a', words)} ${prose('b', 5000)}`));
  expect(Math.abs(kept - words / 1000)).toBeLessThan(0.2);
});

test.for([
  ['Checking your browser before you go on. Ray ID: 8f3a21', 'Checking your browser before you go on. Ray ID: 77c0de'],
  ['请稍候，我们正在检查您的浏览器。编号 123', '请稍候，我们正在检查您的浏览器。编号 98765'],
  ['طلبات كثيرة جدا، حاول بعد ٥ دقائق', 'طلبات كثيرة جدا، حاول بعد ١٠ دقائق'],
])('numbers and ids make no difference: %s', ([a, b]) => {
  expect(resemblance(sketch(a!), sketch(b!))).toBe(1);
  expect(resemblance(sketch(a!), sketch(prose('other')))).toBe(0);
});

test('a text in parts has nearly the sketch of the whole', () => {
  const [first, second] = [prose('a', 500), prose('b', 500)];
  expect(resemblance(extendSketch(sketch(first), second), sketch(`${first} ${second}`))).toBeGreaterThan(0.9);
});
