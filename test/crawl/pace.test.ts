import { describe, expect, test } from 'vitest';
import { createHost } from '../../src/crawl/hosts/host.ts';
import { Pace } from '../../src/crawl/hosts/throttle.ts';
import type { Manners } from '../../src/model/job.ts';

/** Reserved for documentation. It is only classified, never contacted. */
const PUBLIC = 'http://203.0.113.7';
const LOCAL = 'http://127.0.0.1:8080';
const SLOWLY = 'User-agent: *\nCrawl-delay: 2';

test.for<[string, string, string, Partial<Manners>, number, number]>([
  ['a public host', PUBLIC, '', {}, 500, 0],
  ['a public host with too low a delay', PUBLIC, '', { delayMs: 100 }, 500, 1],
  ['a public host with a higher delay', PUBLIC, '', { delayMs: 900 }, 900, 0],
  ["one's own public host", PUBLIC, '', { delayMs: 100, ownSite: true }, 100, 0],
  ['loopback', LOCAL, '', {}, 0, 0],
  ['Crawl-delay, on loopback too', LOCAL, SLOWLY, { ownSite: true }, 2000, 1],
  ['an endless Crawl-delay', LOCAL, 'User-agent: *\nCrawl-delay: 86400', {}, 60_000, 1],
  ['an ignored Crawl-delay', PUBLIC, SLOWLY, { ignoreRobots: true }, 500, 0],
])('the delay for %s', async ([, origin, robots, manners, delayMs, warnings]) => {
  const warned: string[] = [];
  const job = { ownSite: false, ignoreRobots: false, userAgent: 'tester', ...manners };
  const { pace } = await createHost(origin, robots, job, (message) => warned.push(message));
  expect([pace.delayMs, warned.length]).toEqual([delayMs, warnings]);
});

describe('a pace', () => {
  function gapAfter(pace: Pace, status: number, now: number): number {
    pace.start(now);
    pace.answered(status, undefined, now);
    return pace.readyAt - now;
  }

  test.for([
    [429, 4500],
    [503, 1500],
  ] as const)('slows down on %i up to a ceiling, and recovers', ([status, ceilingMs]) => {
    const pace = new Pace(500);
    const gaps = [status, ...Array<number>(7).fill(status), ...Array<number>(40).fill(200)].map((answer, round) =>
      gapAfter(pace, answer, round * 10_000),
    );
    expect([gaps[0], gaps[1], gaps[7], gaps.at(-1)]).toEqual([625, 750, ceilingMs, 500]);
  });

  test('takes objections that come together for one', () => {
    const pace = new Pace(0);
    expect([0, 1, 2].map((now) => gapAfter(pace, 429, now))).toEqual([125, 125, 125]);
  });

  test('pauses for Retry-After, whatever is answered meanwhile', () => {
    const pace = new Pace(0);
    pace.answered(429, 9000, 1000);
    pace.answered(200, undefined, 1100);
    expect(pace.readyAt).toBe(10_000);
  });
});
