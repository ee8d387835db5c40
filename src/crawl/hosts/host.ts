import { parseRobots } from '../../gates/robots.ts';
import type { Politeness } from '../../model/job.ts';
import type { Session } from '../../model/session.ts';
import { isPrivateHost } from '../../net/private-host.ts';
import { Throttle } from '../../net/throttle.ts';

const PUBLIC_DELAY_MS = 500;
const PUBLIC_OPEN_PAGES = 4;

/** One origin of a crawl. */
export interface Host {
  readonly origin: string;
  readonly throttle: Throttle;
  /** The sitemaps that its robots.txt names. */
  readonly sitemaps: string[];
  readonly maxOpen: number;
  open: number;
  /** Its first page is read alone: what that leaves in cookies and storage is what every other page starts from. */
  isPrimed: boolean;
  session: Session | undefined;
  /** Own requests that failed on a second try too, so that no other page is tried again for them. */
  readonly brokenRequests: Set<string>;
}

export async function createHost(
  origin: string,
  robotsText: string,
  job: Politeness & { session?: Session },
  warn: (message: string) => void,
): Promise<Host> {
  const { crawlDelayMs = 0, sitemaps } = parseRobots(robotsText);
  const isOwn = job.ownSite || (await isPrivateHost(new URL(origin).hostname));
  if (!isOwn && job.delayMs !== undefined && job.delayMs < PUBLIC_DELAY_MS) {
    warn(`${origin} is public, so the delay is raised to ${PUBLIC_DELAY_MS} ms. If the site is yours, add --own-site.`);
  }
  const delayMs = Math.max(job.delayMs ?? 0, isOwn ? 0 : PUBLIC_DELAY_MS);
  const askedMs = job.ignoreRobots ? 0 : crawlDelayMs;
  if (askedMs > delayMs) warn(`The robots.txt of ${origin} asks for ${askedMs / 1000} s between pages.`);
  return {
    origin,
    throttle: new Throttle(Math.max(delayMs, askedMs), (pauseMs) => {
      warn(`${origin} asks for a pause, so nothing is requested from it for ${Math.ceil(pauseMs / 1000)} s.`);
    }),
    sitemaps,
    maxOpen: isOwn ? Number.POSITIVE_INFINITY : PUBLIC_OPEN_PAGES,
    open: 0,
    isPrimed: false,
    session: job.session,
    brokenRequests: new Set(),
  };
}
