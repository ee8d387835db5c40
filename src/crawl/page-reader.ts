import type { Extraction, Extractor } from '../extract/extractor.ts';
import type { Job } from '../model/job.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { retryAfterMs } from '../net/retry-after.ts';
import type { Host } from './host.ts';
import { type Findings, judge } from './judge.ts';
import type { Territory } from './territory.ts';

export interface Read {
  visit: Visit;
  extraction: Extraction | undefined;
  findings: Findings;
}

/** Visits a URL, extracts what it shows and judges it. */
export class PageReader {
  readonly #job: Job;
  readonly #territory: Territory;
  readonly #visitor: Visitor;
  readonly #extract: Extractor;

  constructor(job: Job, territory: Territory, visitor: Visitor, extract: Extractor) {
    this.#job = job;
    this.#territory = territory;
    this.#visitor = visitor;
    this.#extract = extract;
  }

  /** The surest way that the job allows. */
  get fullPath(): VisitRequest['path'] {
    return this.#job.render === 'never' ? 'plain' : 'full';
  }

  async read(url: string, host: Host, signal: AbortSignal, wish: Partial<VisitRequest> = {}): Promise<Read> {
    const { rules } = this.#territory;
    const request = { url, path: this.fullPath, rules, spacingMs: host.pace.delayMs, session: host.session, ...wish };
    const visit = await this.#visitor.visit(request, signal);
    if ('status' in visit)
      host.pace.answered(visit.status, retryAfterMs(visit.headers['retry-after']), performance.now());

    const extraction = visit.kind === 'loaded' ? this.#extract(visit.snapshot) : undefined;
    const findings = judge(visit, extraction, { rules: request.rules, ignoreRobots: this.#job.ignoreRobots });
    return { visit, extraction, findings };
  }
}
