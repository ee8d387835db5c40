import { createUrlGate } from '../../gates/admit.ts';
import { isOwnForm, scopeOf } from '../../gates/scope.ts';
import type { LoadResult } from '../../load/page-loader.ts';
import type { Job } from '../../model/job.ts';
import type { Notices } from '../../runtime/notices.ts';
import { urlKey } from '../../url/normalize.ts';
import type { CrawlScope } from '../hosts/crawl-scope.ts';
import type { Frontier } from './frontier.ts';

/** Brings the seeds into a crawl, and follows a seed that has moved. */
export class Seeds {
  /** Origins that cannot be crawled, because their robots.txt cannot be had. */
  readonly unreachable: Set<string> = new Set();
  readonly #job: Job;
  readonly #scope: CrawlScope;
  readonly #frontier: Frontier;
  readonly #notices: Notices;

  constructor(job: Job, scope: CrawlScope, frontier: Frontier, notices: Notices) {
    this.#job = job;
    this.#scope = scope;
    this.#frontier = frontier;
    this.#notices = notices;
  }

  async admit(): Promise<void> {
    const { seeds, sitemapSeeds = [] } = this.#job;
    const taken = await Promise.all(seeds.map((seed) => this.#take(seed)));
    const pages = seeds.filter((seed, index) => taken[index] && !sitemapSeeds.includes(seed));
    for (const url of pages) this.#frontier.admit({ url, depth: 0 });
  }

  /** Where a seed redirects to is a seed too, in the same scope or on the seed's own `www` or `https` form. */
  async follow(seed: string, { classifications: [{ redirect }] }: LoadResult): Promise<void> {
    if (!redirect) return;
    const { to } = redirect;
    const { rules } = this.#scope;
    // What a sitemap lists is at depth 0 too, but must not open the gates for others.
    if (!rules.seeds.includes(urlKey(seed))) return;
    const scope = rules.scopes.find((known) => seed.startsWith(known)) ?? scopeOf(seed, this.#job.scope);
    if (isOwnForm(seed, to)) {
      const { origin } = new URL(to);
      if (!this.#scope.hosts.has(origin)) this.#notices.info(`${seed} redirects to ${origin}, so that is crawled.`);
      this.#scope.moveCredentials(seed, to);
      await this.#take(to, origin + new URL(scope).pathname);
      return;
    }
    const rule = createUrlGate(rules)(to)?.rule;
    if (rule === undefined || rule === 'include' || rule === 'exclude') await this.#take(to, scope);
  }

  async #take(seed: string, scope?: string): Promise<boolean> {
    const reason = await this.#scope.addSeed(seed, scope);
    if (reason === undefined) return true;
    this.unreachable.add(new URL(seed).origin);
    this.#frontier.reject(this.#scope.secrets.maskUrl(seed), { kind: 'failed', rule: 'robots', reason });
    return false;
  }
}
