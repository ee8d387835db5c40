import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import type { Host } from '../crawl/hosts/host.ts';
import { createExtractor, type Extractor } from '../extract/extractor.ts';
import type { Revalidation } from '../model/cache-entry.ts';
import type { Job } from '../model/job.ts';
import { type Extraction } from '../model/page-content.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { retryAfterMs } from '../net/retry-after.ts';
import { DOM_TOO_LARGE } from '../visit/answer.ts';
import { type Classifications, classify } from './classify.ts';
import type { Parsers } from './parsers.ts';
import { type SignedOut, signOfSignedOut } from './rules/signed-out.ts';

export interface LoadResult {
  visit: Visit;
  extraction: Extraction | undefined;
  classifications: Classifications;
  revalidation?: Revalidation;
  /** When the visit began, as Unix time in milliseconds. The crawl's loop sets it. */
  readAt?: number;
}

/** Visits a URL by one path, extracts what it shows and classifies it. */
export class PageLoader {
  readonly #job: Job;
  readonly #scope: CrawlScope;
  readonly #visitor: Visitor;
  readonly #extract: Extractor;
  readonly #parsers: Parsers;

  constructor(job: Job, scope: CrawlScope, visitor: Visitor, extract: Extractor, parsers: Parsers) {
    this.#job = job;
    this.#scope = scope;
    this.#visitor = visitor;
    this.#extract = extract;
    this.#parsers = parsers;
  }

  /** The surest way that the job allows. */
  get fullPath(): VisitRequest['path'] {
    return this.#job.render === 'never' ? 'plain' : 'full';
  }

  read(url: string, host: Host, signal: AbortSignal, overrides: Partial<VisitRequest> = {}): Promise<LoadResult> {
    const load = async (): Promise<LoadResult> => this.classifyVisit(await this.visit(url, host, signal, overrides));
    return this.withRenewal(url, host, signal, load, overrides);
  }

  /** If what `load` gives shows that the login has expired, the page is loaded again after a new login. */
  async withRenewal(
    url: string,
    host: Host,
    signal: AbortSignal,
    load: () => Promise<LoadResult>,
    overrides: Partial<VisitRequest>,
  ): Promise<LoadResult> {
    const { login } = this.#scope;
    const used = await login?.session();
    const read = await load();
    if (!login || !used) return read;

    const again = async (other: string, itsOverrides: Partial<VisitRequest>): Promise<LoadResult> => {
      const itsHost = this.#scope.hostOf(other) ?? host;
      await itsHost.throttle.acquire(signal);
      return this.classifyVisit(await this.visit(other, itsHost, signal, itsOverrides));
    };
    const page = { url, sign: signOf(read), isRead: read.extraction !== undefined };
    const isRenewed = await login.renews(used, page, async (canary) => signOf(await again(canary, {})));
    return isRenewed ? again(url, overrides) : read;
  }

  async visit(url: string, host: Host, signal: AbortSignal, overrides: Partial<VisitRequest>): Promise<Visit> {
    const { rules, login, secrets } = this.#scope;
    const shared = await login?.session();
    const request = {
      url: secrets.unmaskUrl(url),
      path: this.fullPath,
      rules,
      spacingMs: host.throttle.delayMs,
      extract: this.#workerExtraction,
    };
    const state = shared ? { session: shared, captureSession: true } : {};
    const { setCookies, ...visit } = await this.#visitor.visit(
      { ...request, session: host.session, ...overrides, ...state },
      signal,
    );
    if (login && shared && visit.kind === 'loaded' && visit.session) await login.update(shared, visit.session);
    if (setCookies) await login?.takeCookies(setCookies);
    if ('status' in visit)
      host.throttle.answered(visit.status, retryAfterMs(visit.headers['retry-after']), performance.now());
    return { ...secrets.maskVisit(visit), url };
  }

  async classifyVisit(visit: Visit): Promise<LoadResult> {
    if (visit.kind !== 'loaded') return this.classify(visit, undefined);
    if (visit.extracted) return this.classify(visit, visit.extracted.extraction);
    if (visit.snapshot) {
      // The job's selectors describe the site's HTML, and would match the tree of a PDF file only by chance.
      // All of that tree is the file's own text.
      const extract = visit.pdf ? await createExtractor({ content: 'main', remove: [] }) : this.#extract;
      return this.classify(visit, extract(visit.snapshot));
    }
    const extraction = await this.#parsers.run('read', { html: visit.source ?? '', url: visit.address });
    return this.classify(extraction ? visit : { ...visit, ...DOM_TOO_LARGE }, extraction);
  }

  classify(visit: Visit, extraction: Extraction | undefined): LoadResult {
    const options = { rules: this.#scope.rules, ignoreRobots: this.#job.ignoreRobots };
    return { visit, extraction, classifications: classify(visit, extraction, options) };
  }

  /** Secrets are masked in the snapshot, which only the crawl can do. Workers take no docs-scraper config. */
  get #workerExtraction(): VisitRequest['extract'] {
    const { content, remove, select, files, scrape } = this.#job;
    return this.#scope.secrets.isEmpty && !scrape ? { content, remove, select, files } : undefined;
  }
}

function signOf({ visit, classifications: [{ outcome }], extraction }: LoadResult): SignedOut | undefined {
  return signOfSignedOut(visit, outcome, extraction?.reading);
}
