import { setTimeout as sleep } from 'node:timers/promises';
import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { createHost, type Host } from '../crawl/hosts/host.ts';
import type { DiscoverContext } from '../discover/context.ts';
import { fetchRobots } from '../discover/fetch-robots.ts';
import { PROBE_SEGMENT } from '../finalize/soft-404.ts';
import { actionGate, signOutGate } from '../gates/action.ts';
import { toCandidate } from '../gates/candidate.ts';
import { excludeGate } from '../gates/patterns.ts';
import { parseRobots, type Robots } from '../gates/robots.ts';
import type { PageLoader } from '../load/page-loader.ts';
import { judgeStatus } from '../load/rules/status.ts';
import type { Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Visit } from '../model/visit.ts';
import { isPrivateHost } from '../net/private-host.ts';
import type { Notices } from '../runtime/notices.ts';
import { parseHttpUrl } from '../url/normalize.ts';

const PAUSE_MS = 400;
const FINE: Outcome = { kind: 'indexed' };
const SHELL: Outcome = { kind: 'gone', rule: 'status', reason: 'answered with an HTML page in place of the file' };

interface Site {
  host: Host;
  robots: Robots;
  /** A public site's links must not send requests into the network that the check runs in. */
  isOffLimits: boolean;
}

interface LinkFetcherParts {
  job: Job;
  scope: CrawlScope;
  loader: PageLoader;
  discovery: DiscoverContext;
  notices: Notices;
}

/** Follows links by plain requests, at each host's pace and within its robots.txt. */
export class LinkFetcher {
  readonly #run: LinkFetcherParts;
  readonly #signal: AbortSignal;
  readonly #sites = new Map<string, Promise<Site>>();
  /** Addresses on other sites that have answered well, which a redirect may lead to again. */
  readonly #alive = new Set<string>();
  readonly #fallbacks = new Map<string, Promise<Visit>>();

  constructor(run: LinkFetcherParts, signal: AbortSignal) {
    this.#run = run;
    this.#signal = signal;
  }

  /** Gives nothing if the link may not be followed to its end. Another site's "not found" is taken at its word. */
  async fetch(url: string, { external, isFile }: { external: boolean; isFile: boolean }): Promise<Outcome | undefined> {
    const outcome = await this.#follow(url, isFile);
    if (outcome?.kind !== 'failed' && outcome?.kind !== 'gone') return outcome;
    const { status = 0 } = outcome;
    const isFinal = external && (outcome.kind === 'gone' || (status >= 400 && status < 500));
    if (isFinal || this.#run.job.maxRetries === 0) return outcome;
    await sleep(PAUSE_MS, undefined, { signal: this.#signal });
    return this.#follow(url, isFile);
  }

  async #follow(first: string, isFile: boolean): Promise<Outcome | undefined> {
    for (let url = first, hops = 0; hops < LIMITS.redirectHops; hops++) {
      if (this.#alive.has(url)) return FINE;
      const host = await this.#admit(url);
      if (!host) return undefined;
      const visit = await this.#request(url, host);
      if (visit.kind === 'failed') return { kind: 'failed', rule: visit.rule, reason: visit.reason };
      if (visit.kind === 'answered') return judgeStatus(visit.status, visit.headers);
      if (visit.kind === 'loaded') {
        if (!this.#run.scope.hostOf(url)) this.#alive.add(url);
        const isShell = isFile && visit.headers['content-type'] !== undefined && (await this.#hasFallback(url, host));
        return isShell ? SHELL : FINE;
      }
      url = visit.hops.at(-1)?.url ?? '';
    }
    return { kind: 'failed', rule: 'redirect-loop', reason: 'too many redirects' };
  }

  /** With no scope every redirect is refused, and so comes back here to pass `#admit`. */
  async #request(url: string, host: Host): Promise<Visit> {
    const { loader, scope } = this.#run;
    await host.throttle.acquire(this.#signal);
    const rules = { ...scope.rules, scopes: [], seeds: [] };
    return loader.visit(url, host, this.#signal, { path: 'plain', rules });
  }

  /** HTML at a file's address may be a viewer, as in a wiki. It is the app's shell if a made-up file gets it too. */
  async #hasFallback(url: string, host: Host): Promise<boolean> {
    // Another site's viewer or sign-in page may well answer any address.
    if (!this.#run.scope.hostOf(url)) return false;
    const probeUrl = new URL(PROBE_SEGMENT + (/\.\w+$/.exec(new URL(url).pathname)?.[0] ?? ''), url).href;
    if (!(await this.#admit(probeUrl))) return false;
    const visit = this.#fallbacks.get(probeUrl) ?? this.#request(probeUrl, host);
    this.#fallbacks.set(probeUrl, visit);
    return (await visit).kind === 'loaded';
  }

  async #admit(address: string): Promise<Host | undefined> {
    const url = parseHttpUrl(address);
    if (!url) return undefined;
    const { signedIn, exclude, linearPatterns } = this.#run.scope.rules;
    const gates = [excludeGate(exclude, linearPatterns), ...(signedIn ? [signOutGate, actionGate] : [])];
    if (gates.some((gate) => gate(toCandidate(url)) !== undefined)) return undefined;

    const site = this.#sites.get(url.origin) ?? this.#open(url);
    this.#sites.set(url.origin, site);
    const { host, robots, isOffLimits } = await site;
    return !isOffLimits && robots.allows(address) ? host : undefined;
  }

  async #open({ origin, hostname }: URL): Promise<Site> {
    const { job, scope, discovery, notices } = this.#run;
    const own = scope.hosts.get(origin);
    if (own) return { host: own, robots: parseRobots(scope.rules.robots[origin] ?? ''), isOffLimits: false };

    const isOffLimits =
      !job.trustOrigins.includes(origin) && (await isPrivateHost(hostname)) && !(await this.#isInside());
    if (isOffLimits)
      notices.warn(`Links to ${origin} are not checked: it is a private address, and the site is public.`);
    // A host that is down is what the check looks for, so its link is asked for all the same.
    const answer = isOffLimits
      ? undefined
      : await fetchRobots(origin, { ...discovery, signal: this.#signal, maxRetries: 0 });
    const text = answer?.kind === 'rules' ? answer.text : '';
    // `--own-site` and `--ignore-robots` speak for the user's site only.
    const politeness = { ...job, ownSite: false, ignoreRobots: false };
    return { host: await createHost(origin, text, politeness, () => {}), robots: parseRobots(text), isOffLimits };
  }

  async #isInside(): Promise<boolean> {
    const seeds = [...this.#run.scope.hosts.keys()].map((origin) => isPrivateHost(new URL(origin).hostname));
    return (await Promise.all(seeds)).includes(true);
  }
}
