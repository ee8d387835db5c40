import pLimit from 'p-limit';
import type { Host } from '../../crawl/hosts/host.ts';
import type { CacheEntry, Revalidation } from '../../model/cache-entry.ts';
import type { Job } from '../../model/job.ts';
import type { Capacity, LoadedPage, Visit, VisitRequest } from '../../model/visit.ts';
import type { Fetcher } from '../../net/fetcher.ts';
import { hasPdfPath, startsAsPdf } from '../../visit/pdf/recognize.ts';
import { isPermanent } from '../classify.ts';
import type { LoadResult, PageLoader } from '../page-loader.ts';
import type { Parsers } from '../parsers.ts';
import type { AppShell, RouteResult } from './app-shell.ts';
import { Assets } from './assets.ts';
import { readAlike } from './audit-sampler.ts';
import { isRedirectedByServer, isSameDocument, type PageCache, revalidationOf, stateHashOf } from './page-cache.ts';
import { type Match, SiteShortcuts } from './site-shortcuts.ts';
import type { Template } from './template.ts';

/** With fewer pages waiting, learning a shortcut costs more than it saves. */
const MIN_WAITING = 10;
/** Calibration loads that run side by side mostly find the same kinds of element. */
const MAX_CALIBRATIONS = 2;

export interface ShortcutParts {
  job: Job;
  loader: PageLoader;
  parsers: Parsers;
  cache: PageCache;
  client: Fetcher;
  capacity: Capacity;
  /** How many pages wait for a visit or are under way. */
  backlog: () => number;
  /** These were read by a shortcut that has since failed its audit on `mismatch`. */
  onRevoke: (urls: string[], mismatch: string) => void;
}

/** One page that is to be read. */
export interface LoadRequest {
  url: string;
  host: Host;
  signal: AbortSignal;
  isRetry: boolean;
  minWaitMs?: number;
}

type Revalidatable = CacheEntry & { revalidation: Revalidation };
type Answer = Visit & LoadedPage;

/** Chooses the cheapest path that reads a page as a full load would. Any doubt means a full load. */
export class Shortcuts {
  readonly #parts: ShortcutParts;
  readonly #sites = new Map<Host, SiteShortcuts>();
  /** Pages wait for a tab here and not in the pool, so that they profit from what is learned meanwhile. */
  readonly #tabs: ReturnType<typeof pLimit>;
  #isLarge = false;
  readonly #calibrations = pLimit(MAX_CALIBRATIONS);

  constructor(parts: ShortcutParts) {
    const tabs = (): number => parts.job.concurrency ?? parts.capacity.tabs;
    this.#parts = parts;
    this.#tabs = pLimit(tabs());
    parts.capacity.onChange?.(() => {
      this.#tabs.concurrency = tabs();
    });
  }

  async read(request: LoadRequest): Promise<LoadResult> {
    const { job, loader } = this.#parts;
    const { url, host, signal, minWaitMs } = request;
    if (!takesShortcuts(job)) return loader.read(url, host, signal, { captureSession: !host.isPrimed, minWaitMs });

    // What the first page leaves in cookies and storage is never stored, so it has to run again.
    const cached = request.isRetry ? undefined : this.revalidatable(url);
    if (!cached || (!host.isPrimed && !cached.revalidation.leftNoState))
      return this.withRevalidation(await this.#loadFresh(request), host);

    const validator = cached.redirect ? undefined : cached.revalidation.validator;
    const answer = await loader.visit(url, host, signal, { path: 'plain', validator });
    const kept = await this.revalidate(cached, answer, host, signal);
    if (kept) return kept;
    const isBodyless = answer.kind === 'answered' && answer.status === 304;
    if (isBodyless || job.render !== 'never') await host.throttle.acquire(signal);
    return this.withRevalidation(await this.#loadFresh(request, isBodyless ? undefined : answer), host);
  }

  /** The page's entry in the cache, if a conditional request could bring it back. */
  revalidatable(url: string): Revalidatable | undefined {
    const cached = takesShortcuts(this.#parts.job) ? this.#parts.cache.get(url) : undefined;
    const revalidation = cached?.revalidation;
    return cached && revalidation && Date.now() < revalidation.expiresAt ? { ...cached, revalidation } : undefined;
  }

  withRevalidation(result: LoadResult, { session }: Host): LoadResult {
    return takesShortcuts(this.#parts.job) ? { ...result, revalidation: revalidationOf(result, session) } : result;
  }

  /** The cached page, if its document and all that it depended on are unchanged. */
  async revalidate(
    cached: Revalidatable,
    answer: Visit,
    host: Host,
    signal: AbortSignal,
  ): Promise<LoadResult | undefined> {
    if (cached.redirect) return this.#revalidateRedirect(cached, answer, host, signal);
    const { stateHash, dependencies } = cached.revalidation;
    if (!isSameDocument(cached, answer) || stateHash !== stateHashOf(host.session)) return undefined;
    const { assets } = this.#siteOf(host);
    const checks = await Promise.all(dependencies.map((dependency) => assets.isUnchanged(dependency, signal)));
    const { url, durationMs } = answer;
    return checks.every(Boolean)
      ? this.#parts.cache.restore(cached, { url, durationMs, path: 'revalidated' })
      : undefined;
  }

  /** The cached redirect with the page that it leads to, if the server still leads there and that page is unchanged. */
  async #revalidateRedirect(
    { outcome, redirect }: CacheEntry,
    answer: Visit,
    host: Host,
    signal: AbortSignal,
  ): Promise<LoadResult | undefined> {
    const { url, hops } = answer;
    if (!redirect || !isRedirectedByServer(answer, redirect.to) || isPermanent(hops) !== redirect.permanent)
      return undefined;
    const target = this.revalidatable(redirect.to);
    if (!target || target.redirect) return undefined;
    const kept = await this.revalidate(target, { ...answer, url: redirect.to, hops: [] }, host, signal);
    return (
      kept && {
        ...kept,
        visit: { ...kept.visit, url, hops },
        classifications: [{ url, outcome, links: [], redirect }, kept.classifications[0]],
      }
    );
  }

  /** `known` is the page's plain answer, if that has been asked for already. */
  async #loadFresh(request: LoadRequest, known?: Visit): Promise<LoadResult> {
    const { job, loader } = this.#parts;
    const { url, host, signal } = request;
    const ask = async (): Promise<Visit> => known ?? loader.visit(url, host, signal, { path: 'plain' });
    if (job.render === 'never') return loader.classifyVisit(await ask());
    if (known && isOverloaded(known)) return loader.classifyVisit(known);

    const site = this.#siteOf(host);
    if (request.isRetry || hasPdfPath(url) || !this.#isWorthwhile(host)) return this.#tabs(() => this.#load(request));

    const answer = await ask();
    if (isOverloaded(answer)) return loader.classifyVisit(answer);
    const read = await this.#follow(request, answer, site);
    site.recordOutcome(read.visit.path !== 'full');
    return read;
  }

  #isWorthwhile(host: Host): boolean {
    const { job, backlog } = this.#parts;
    // A throttled site is read no faster by any path, and only a browser can click.
    if (!host.isPrimed || host.throttle.delayMs > 0 || job.explore) return false;
    this.#isLarge ||= backlog() >= MIN_WAITING;
    return this.#isLarge && this.#siteOf(host).isPromising;
  }

  async #follow(request: LoadRequest, answer: Visit, site: SiteShortcuts): Promise<LoadResult> {
    if (answer.kind !== 'loaded' || answer.hops.length > 0 || startsAsPdf(answer.source ?? ''))
      return this.#tabs(() => this.#load(request));
    const isUnknown = ({ shell, template }: Match): boolean => !shell && !template;
    let match = await site.match(answer, request.signal);
    if (isUnknown(match)) {
      const first = await this.#tabs(async () => {
        match = await site.match(answer, request.signal);
        return isUnknown(match) ? this.#load(request) : undefined;
      });
      if (first) return first;
    }
    if (match.shell) return this.#loadInApp(request, answer, match.shell);
    if (match.template && !match.template.audit.isRevoked) return this.#loadPlain(request, answer, match.template);
    return this.#tabs(() => this.#load(request));
  }

  /** The page's own answer is the shell, so a tab that runs the app can show it without a load. */
  #loadInApp(request: LoadRequest, { status, headers, source }: Answer, shell: AppShell): Promise<LoadResult> {
    const show = async (url: string): Promise<RouteResult | LoadResult> => {
      const visit = await this.#visit(
        { ...request, url },
        { path: 'in-app', shell: shell.hash, staleBoots: shell.staleBoots },
      );
      if (visit.path === 'full') return this.#note(request, visit);
      return shell.examine(
        await this.#parts.loader.classifyVisit(visit.kind === 'loaded' ? { ...visit, status, headers, source } : visit),
      );
    };

    return this.#tabs(async () => {
      if (shell.audit.isRevoked || (await shell.needsFullLoad(request.url, request.signal))) return this.#load(request);
      let route = await show(request.url);
      if ('mayBeLayout' in route && route.mayBeLayout && shell.audit.isProven) {
        // A feature that goes on the way to the home route and returns with this route belongs to this route.
        await show(shell.home);
        const again = await show(request.url);
        if (!('read' in again) || readAlike(route.read, again.read)) route = again;
      }
      return 'read' in route ? shell.settle(route, () => this.#load(request)) : route;
    });
  }

  /** The page is of a template whose raw HTML has read as its rendering does, unless it holds something new. */
  async #loadPlain(request: LoadRequest, answer: Answer, template: Template): Promise<LoadResult> {
    let raw = await template.readRaw(answer).catch(() => undefined);
    const isNew = (): boolean =>
      raw !== undefined &&
      !template.audit.isRevoked &&
      (template.assess(raw) === 'new' || (!template.audit.isProven && template.assess(raw) !== 'suspect'));
    const calibrate = async (): Promise<LoadResult> => {
      const full = await this.#tabs(() => this.#load(request));
      await template.learn(full, answer, raw);
      return full;
    };

    const calibrated = isNew() ? await this.#calibrations(() => (isNew() ? calibrate() : undefined)) : undefined;
    if (calibrated) return calibrated;
    if (raw && template.assess(raw) === 'stale') raw = await template.readRaw(answer);
    if (!raw || template.audit.isRevoked || template.assess(raw) !== 'known')
      return this.#tabs(() => this.#load(request));

    const read = template.accept(answer, raw);
    return read.classifications[0].reading && template.audit.admits(request.url) ? read : calibrate();
  }

  async #load(request: LoadRequest): Promise<LoadResult> {
    return this.#note(request, await this.#visit(request, { path: 'full', captureSession: !request.host.isPrimed }));
  }

  async #visit({ url, host, signal, minWaitMs }: LoadRequest, overrides: Partial<VisitRequest>): Promise<Visit> {
    // The server may have asked for a pause while the page waited for its tab.
    if (host.throttle.delayMs === 0) await host.throttle.acquire(signal);
    return this.#parts.loader.visit(url, host, signal, { ...overrides, minWaitMs, captureSource: true });
  }

  async #note({ host }: LoadRequest, fullLoad: Visit): Promise<LoadResult> {
    const read = await this.#parts.loader.classifyVisit(fullLoad);
    this.#siteOf(host).noteFullLoad(read);
    return read;
  }

  #siteOf(host: Host): SiteShortcuts {
    const { job, client, loader, parsers, onRevoke } = this.#parts;
    const site =
      this.#sites.get(host) ?? new SiteShortcuts(new Assets(host, client, job), { loader, parsers }, onRevoke);
    this.#sites.set(host, site);
    return site;
  }
}

/** A server that is busy or down is not asked again at once, by a browser. */
function isOverloaded(answer: Visit): boolean {
  return answer.kind === 'answered' && (answer.status === 429 || answer.status >= 500);
}

/** A signed-in browser refreshes its tokens, which plain requests would not know of. */
export function takesShortcuts(job: Job): boolean {
  return job.render !== 'always' && job.session === undefined && job.login === undefined;
}
