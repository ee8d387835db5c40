import type { Access } from '../model/job.ts';

/** The headers of each origin during one run. They start as the job's, and follow a seed that has moved. */
export class Credentials {
  /** Every client of the run looks its headers up here, request by request. */
  readonly byOrigin: Access['credentials'];

  constructor(given: Access['credentials']) {
    this.byOrigin = { ...given };
  }

  /** Gives a seed's own `www` or `https` form the seed's headers. Says whether that is new. */
  follow(from: string, to: string): boolean {
    const headers = this.byOrigin[from];
    if (!headers || this.byOrigin[to]) return false;
    this.byOrigin[to] = headers;
    return true;
  }
}
