import type { DiscoverContext } from '../discover/context.ts';
import { fetchRobots } from '../discover/fetch-robots.ts';
import { urlKey } from '../gates/normalize.ts';
import { scopeOf } from '../gates/scope.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { createHost, type Host } from './host.ts';
import type { Notices } from './notices.ts';

/** Where a crawl may go: its origins, and the rules that follow from its seeds and their robots.txt. */
export class Territory {
  /** Replaced, never changed: compiled gates are cached by the object. */
  rules: UrlRules;
  readonly hosts: Map<string, Host> = new Map();
  /** For each origin, why it cannot be crawled, if so. */
  readonly #opened = new Map<string, Promise<string | undefined>>();
  readonly #job: Job;
  readonly #context: DiscoverContext;
  readonly #notices: Notices;

  constructor(job: Job, context: DiscoverContext, notices: Notices) {
    this.#job = job;
    this.#context = context;
    this.#notices = notices;
    this.rules = {
      scopes: [],
      seeds: [],
      include: job.include,
      exclude: job.exclude,
      robots: {},
      signedIn: isSignedIn(job),
    };
  }

  hostOf(url: string): Host | undefined {
    return this.hosts.get(url.slice(0, url.indexOf('/', 'https://'.length)));
  }

  /** Takes a seed and its scope in. Says why not if its origin's robots.txt cannot be had. */
  async addSeed(seed: string, scope: string = scopeOf(seed, this.#job.scope)): Promise<string | undefined> {
    const { origin } = new URL(seed);
    const opened = this.#opened.get(origin) ?? this.#open(origin);
    this.#opened.set(origin, opened);
    const problem = await opened;
    if (problem !== undefined) return problem;

    const { scopes, seeds } = this.rules;
    if (scope !== `${origin}/` && !scopes.includes(scope)) {
      this.#notices.info(`Crawling only below ${scope}. Add --scope origin for the whole site.`);
    }
    this.rules = { ...this.rules, scopes: [...new Set([...scopes, scope])], seeds: [...seeds, urlKey(seed)] };
    return undefined;
  }

  async #open(origin: string): Promise<string | undefined> {
    // With --ignore-robots the file still names the sitemaps, but nothing depends on it.
    const { ignoreRobots } = this.#job;
    const answer = await fetchRobots(origin, ignoreRobots ? { ...this.#context, maxRetries: 0 } : this.#context);
    if (answer.kind === 'unreachable' && !ignoreRobots) return `robots.txt could not be read: ${answer.reason}`;
    const text = answer.kind === 'rules' ? answer.text : '';
    this.hosts.set(origin, await createHost(origin, text, this.#job, (message) => this.#notices.warn(message)));
    if (!ignoreRobots) this.rules = { ...this.rules, robots: { ...this.rules.robots, [origin]: text } };
    return undefined;
  }
}
