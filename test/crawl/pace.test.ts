import { describe, expect, test } from 'vitest';
import { createHost } from '../../src/crawl/hosts/host.ts';
import type { Politeness } from '../../src/model/job.ts';
import { Throttle } from '../../src/net/throttle.ts';

/** Reserved for documentation. It is only classified, never contacted. */
const PUBLIC = 'http://203.0.113.7';
const LOCAL = 'http://127.0.0.1:8080';
const SLOWLY = 'User-agent: *\nCrawl-delay: 2';

test.for<[string, string, string, Partial<Politeness>, number, number]>([
  ['a public host', PUBLIC, '', {}, 500, 0],
  ['a public host with too low a delay', PUBLIC, '', { delayMs: 100 }, 500, 1],
  ['a public host with a higher delay', PUBLIC, '', { delayMs: 900 }, 900, 0],
  ["one's own public host", PUBLIC, '', { delayMs: 100, ownSite: true }, 100, 0],
  ['loopback', LOCAL, '', {}, 0, 0],
  ['Crawl-delay, on loopback too', LOCAL, SLOWLY, { ownSite: true }, 2000, 1],
  ['an endless Crawl-delay', LOCAL, 'User-agent: *\nCrawl-delay: 86400', {}, 60_000, 1],
  ['an ignored Crawl-delay', PUBLIC, SLOWLY, { ignoreRobots: true }, 500, 0],
])('the delay for %s', async ([, origin, robots, politeness, delayMs, warnings]) => {
  const warned: string[] = [];
  const job = { ownSite: false, ignoreRobots: false, userAgent: 'tester', ...politeness };
  const { throttle } = await createHost(origin, robots, job, (message) => warned.push(message));
  expect([throttle.delayMs, warned.length]).toEqual([delayMs, warnings]);
});

describe('a pace', () => {
  function gapAfter(throttle: Throttle, status: number, now: number): number {
    throttle.start(now);
    throttle.answered(status, undefined, now);
    return throttle.readyAt - now;
  }

  test.for([
    [429, 4500],
    [503, 1500],
  ] as const)('slows down on %i up to a ceiling, and recovers', ([status, ceilingMs]) => {
    const throttle = new Throttle(500);
    const gaps = [status, ...Array<number>(7).fill(status), ...Array<number>(40).fill(200)].map((answer, round) =>
      gapAfter(throttle, answer, round * 10_000),
    );
    expect([gaps[0], gaps[1], gaps[7], gaps.at(-1)]).toEqual([625, 750, ceilingMs, 500]);
  });

  test('takes objections that come together for one', () => {
    const throttle = new Throttle(0);
    expect([0, 1, 2].map((now) => gapAfter(throttle, 429, now))).toEqual([125, 125, 125]);
  });

  test('pauses for Retry-After, whatever is answered meanwhile', () => {
    const throttle = new Throttle(0);
    throttle.answered(429, 9000, 1000);
    throttle.answered(200, undefined, 1100);
    expect(throttle.readyAt).toBe(10_000);
  });
});
