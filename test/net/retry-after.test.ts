import { expect, it } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { retryAfterMs } from '../../src/net/retry-after.ts';

it.each([
  ['3', 3000],
  ['86400', LIMITS.retryAfterMs],
  ['Wed, 01 Jan 2025 00:00:07 GMT', 7000],
  ['Wed Jan  1 00:00:07 2025', 7000],
  ['Tue, 31 Dec 2024 00:00:00 GMT', 0],
  ['-1', undefined],
  ['soon 5', undefined],
  [undefined, undefined],
])('reads %s as %s ms', (header, waitMs) => {
  expect(retryAfterMs(header, Date.UTC(2025, 0, 1))).toBe(waitMs);
});
