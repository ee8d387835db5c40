import type { Credentials } from '../../auth/credentials.ts';
import type { Login } from '../../auth/login.ts';
import type { Secrets } from '../../auth/secrets.ts';
import type { DiscoverContext } from '../../discover/context.ts';
import { fetchRobots } from '../../discover/fetch-robots.ts';
import { scopeOf } from '../../gates/scope.ts';
import { isSignedIn, type Job } from '../../model/job.ts';
import { originOf } from '../../model/url-parts.ts';
import type { UrlRules } from '../../model/url-rules.ts';
import type { Notices } from '../../runtime/notices.ts';
import { urlKey } from '../../url/normalize.ts';
import { createHost, type Host } from './host.ts';
import { waitForServer } from './wait-for-server.ts';

interface Auth {
  credentials: Credentials;
  secrets: Secrets;
  login?: Login;
}

/** Where a crawl may go: its origins, and the rules that follow from its seeds and their robots.txt. */
export class CrawlScope {
  /** Replaced, never changed: compiled gates are cached by the object. */
  rules: UrlRules;
  readonly hosts: Map<string, Host> = new Map();
  readonly secrets: Secrets;
  /** Absent unless the job has a session or a login module. */
  readonly login: Login | undefined;
  #entered: Promise<unknown> | undefined;
  /** For each origin, why it cannot be crawled, if so. */
  readonly #opened = new Map<string, Promise<string | undefined>>();
  readonly #job: Job;
  readonly #credentials: Credentials;
  readonly #context: DiscoverContext;
  readonly #notices: Notices;

  constructor(job: Job, auth: Auth, context: DiscoverContext, notices: Notices) {
    this.#job = job;
    this.#credentials = auth.credentials;
    this.secrets = auth.secrets;
    this.login = auth.login;
    this.#context = context;
    this.#notices = notices;
    this.rules = {
      scopes: [],
      seeds: [],
      include: job.include,
      exclude: job.exclude,
      linearPatterns: job.linearPatterns,
      robots: {},
      signedIn: isSignedIn(job),
      files: job.files,
    };
  }

  hostOf(url: string): Host | undefined {
    return this.hosts.get(originOf(url));
  }

  /** Takes a seed and its scope in. Says why not if its origin's robots.txt cannot be had. */
  async addSeed(seed: string, scope: string = scopeOf(seed, this.#job.scope)): Promise<string | undefined> {
    const { origin } = new URL(seed);
    await (this.#entered ??= this.#enter());
    const opened = this.#opened.get(origin) ?? this.#open(origin);
    this.#opened.set(origin, opened);
    const problem = await opened;
    if (problem !== undefined) return problem;

    const { scopes, seeds } = this.rules;
    const keys = new Set([urlKey(seed), urlKey(this.secrets.maskUrl(seed))]);
    const hasWholeSite = this.#job.seeds.some((other) => scopeOf(other, this.#job.scope) === `${origin}/`);
    if (scope !== `${origin}/` && !hasWholeSite && !scopes.includes(scope)) {
      this.#notices.info(`Crawling only below ${scope}. Add --scope origin for the whole site.`);
    }
    this.rules = { ...this.rules, scopes: [...new Set([...scopes, scope])], seeds: [...seeds, ...keys] };
    return undefined;
  }

  /** A seed's own `www` or `https` form is the seed's origin from now on, for every client that the job has. */
  moveCredentials(seed: string, target: string): void {
    const [from, to] = [new URL(seed).origin, new URL(target).origin];
    if (this.#credentials.follow(from, to))
      this.#notices.info(`${from} has moved to ${to}, which gets its credentials too.`);
  }

  /** What comes before the first robots.txt: the servers are up, and then the crawl is signed in. */
  async #enter(): Promise<void> {
    const { seeds, waitForServerMs = 0, login, credentials } = this.#job;
    // The login module needs the credentials wherever the seed has moved to.
    if (waitForServerMs > 0 || (login !== undefined && Object.keys(credentials).length > 0)) {
      const firsts = new Map(seeds.toReversed().map((seed) => [new URL(seed).origin, seed]));
      await Promise.all([...firsts].map(([origin, seed]) => this.#waitFor(origin, seed, waitForServerMs)));
    }
    await this.login?.session();
  }

  async #waitFor(origin: string, seed: string, limitMs: number): Promise<void> {
    const reason = await waitForServer(seed, this.#context, {
      limitMs,
      onPause: (cause) => this.#notices.info(`Waiting for ${origin} (${cause}).`),
      onMove: (from, to) => this.moveCredentials(from, to),
    });
    if (reason !== undefined && limitMs > 0)
      this.#notices.warn(`${origin} was not up after ${limitMs / 1000} s (${reason}).`);
  }

  async #open(origin: string): Promise<string | undefined> {
    // With --ignore-robots the file still names the sitemaps, but nothing depends on it.
    const { ignoreRobots } = this.#job;
    const answer = await fetchRobots(origin, ignoreRobots ? { ...this.#context, maxRetries: 0 } : this.#context);
    if (answer.kind === 'unreachable' && !ignoreRobots) return `robots.txt could not be read: ${answer.reason}`;
    const text = answer.kind === 'rules' ? answer.text : '';
    const politeness = { ...this.#job, session: await this.login?.session() };
    this.hosts.set(origin, await createHost(origin, text, politeness, (message) => this.#notices.warn(message)));
    if (!ignoreRobots) this.rules = { ...this.rules, robots: { ...this.rules.robots, [origin]: text } };
    return undefined;
  }
}
