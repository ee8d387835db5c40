import type { Job } from '../model/job.ts';
import { lockSites } from '../store/locks.ts';
import { Naming } from '../url/naming.ts';

/** The sites that a run holds. There may be more at its end: a seed can move to its `www` form, which is another site. */
export class SiteLocks {
  readonly sites: string[] = [];
  readonly #locks: { release(): void }[] = [];
  readonly #dataDir: string;
  readonly #naming: Naming;

  constructor(job: Job) {
    this.#dataDir = job.dataDir;
    this.#naming = new Naming(job);
  }

  /** Locks the sites of these URLs, or throws if another run holds one. Says whether any was not locked yet. */
  cover(urls: Iterable<string>): boolean {
    const sites = new Set(Array.from(urls, (url) => this.#naming.siteOf(url)));
    for (const site of this.sites) sites.delete(site);
    this.#locks.push(lockSites(this.#dataDir, [...sites]));
    this.sites.push(...sites);
    return sites.size > 0;
  }

  close(): void {
    for (const lock of this.#locks.splice(0)) lock.release();
  }
}
