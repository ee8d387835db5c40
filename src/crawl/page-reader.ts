import type { Extraction, Extractor } from '../extract/extractor.ts';
import type { Job } from '../model/job.ts';
import type { Memo } from '../model/memo.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { retryAfterMs } from '../net/retry-after.ts';
import { DOM_TOO_LARGE } from '../visit/answer.ts';
import type { Host } from './host.ts';
import { type Findings, judge } from './judge.ts';
import type { Parsers } from './parsers.ts';
import type { Territory } from './territory.ts';

export interface Read {
  visit: Visit;
  extraction: Extraction | undefined;
  findings: Findings;
  memo?: Memo;
}

/** Visits a URL by one path, extracts what it shows and judges it. */
export class PageReader {
  readonly #job: Job;
  readonly #territory: Territory;
  readonly #visitor: Visitor;
  readonly #extract: Extractor;
  readonly #parsers: Parsers;

  constructor(job: Job, territory: Territory, visitor: Visitor, extract: Extractor, parsers: Parsers) {
    this.#job = job;
    this.#territory = territory;
    this.#visitor = visitor;
    this.#extract = extract;
    this.#parsers = parsers;
  }

  /** The surest way that the job allows. */
  get fullPath(): VisitRequest['path'] {
    return this.#job.render === 'never' ? 'plain' : 'full';
  }

  async read(url: string, host: Host, signal: AbortSignal, wish: Partial<VisitRequest> = {}): Promise<Read> {
    return this.interpret(await this.visit(url, host, signal, wish));
  }

  async visit(url: string, host: Host, signal: AbortSignal, wish: Partial<VisitRequest>): Promise<Visit> {
    const { rules } = this.#territory;
    const request = { url, path: this.fullPath, rules, spacingMs: host.pace.delayMs, session: host.session, ...wish };
    const visit = await this.#visitor.visit(request, signal);
    if ('status' in visit)
      host.pace.answered(visit.status, retryAfterMs(visit.headers['retry-after']), performance.now());
    return visit;
  }

  async interpret(visit: Visit): Promise<Read> {
    if (visit.kind !== 'loaded') return this.judge(visit, undefined);
    if (visit.snapshot) return this.judge(visit, this.#extract(visit.snapshot));
    const extraction = await this.#parsers.run('read', { html: visit.source ?? '', url: visit.address });
    return this.judge(extraction ? visit : { ...visit, ...DOM_TOO_LARGE }, extraction);
  }

  judge(visit: Visit, extraction: Extraction | undefined): Read {
    const standards = { rules: this.#territory.rules, ignoreRobots: this.#job.ignoreRobots };
    return { visit, extraction, findings: judge(visit, extraction, standards) };
  }
}
