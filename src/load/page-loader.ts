import type { Territory } from '../crawl/hosts/crawl-scope.ts';
import type { Host } from '../crawl/hosts/host.ts';
import type { Extraction, Extractor } from '../extract/extractor.ts';
import type { Memo } from '../model/cache-entry.ts';
import type { Job } from '../model/job.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { retryAfterMs } from '../net/retry-after.ts';
import { DOM_TOO_LARGE } from '../visit/answer.ts';
import { type Judgements, judge } from './classify.ts';
import type { Parsers } from './parsers.ts';
import { type SignedOut, signOfSignedOut } from './rules/signed-out.ts';

export interface Read {
  visit: Visit;
  extraction: Extraction | undefined;
  judgements: Judgements;
  memo?: Memo;
  /** When the visit began, as Unix time in milliseconds. The crawl's loop sets it. */
  readAt?: number;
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

  /** A page that shows the login to have expired is read again after the next one. */
  async read(url: string, host: Host, signal: AbortSignal, wish: Partial<VisitRequest> = {}): Promise<Read> {
    const { login } = this.#territory;
    const used = await login?.session();
    const read = await this.interpret(await this.visit(url, host, signal, wish));
    if (!login || !used) return read;

    const again = async (other: string, itsWish: Partial<VisitRequest>): Promise<Read> => {
      const itsHost = this.#territory.hostOf(other) ?? host;
      await itsHost.pace.takeTurn(signal);
      return this.interpret(await this.visit(other, itsHost, signal, itsWish));
    };
    const page = { url, sign: signOf(read), isRead: read.extraction !== undefined };
    const isRenewed = await login.renews(used, page, async (witness) => signOf(await again(witness, {})));
    return isRenewed ? again(url, wish) : read;
  }

  async visit(url: string, host: Host, signal: AbortSignal, wish: Partial<VisitRequest>): Promise<Visit> {
    const { rules, login, secrets } = this.#territory;
    const shared = await login?.session();
    const request = { url: secrets.unmaskUrl(url), path: this.fullPath, rules, spacingMs: host.pace.delayMs };
    const state = shared ? { session: shared, captureSession: true } : {};
    const visit = await this.#visitor.visit({ ...request, session: host.session, ...wish, ...state }, signal);
    if (login && shared && visit.kind === 'loaded' && visit.session) await login.update(shared, visit.session);
    if ('status' in visit)
      host.pace.answered(visit.status, retryAfterMs(visit.headers['retry-after']), performance.now());
    return { ...secrets.maskVisit(visit), url };
  }

  async interpret(visit: Visit): Promise<Read> {
    if (visit.kind !== 'loaded') return this.judge(visit, undefined);
    if (visit.snapshot) return this.judge(visit, this.#extract(visit.snapshot));
    const extraction = await this.#parsers.run('read', { html: visit.source ?? '', url: visit.address });
    return this.judge(extraction ? visit : { ...visit, ...DOM_TOO_LARGE }, extraction);
  }

  judge(visit: Visit, extraction: Extraction | undefined): Read {
    const standards = { rules: this.#territory.rules, ignoreRobots: this.#job.ignoreRobots };
    return { visit, extraction, judgements: judge(visit, extraction, standards) };
  }
}

function signOf({ visit, judgements: [{ outcome }], extraction }: Read): SignedOut | undefined {
  return signOfSignedOut(visit, outcome, extraction?.reading);
}
