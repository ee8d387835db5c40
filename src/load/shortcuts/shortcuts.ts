import pLimit from 'p-limit';
import type { Login } from '../../auth/login.ts';
import type { Host } from '../../crawl/hosts/host.ts';
import type { Job } from '../../model/job.ts';
import type { Capacity, LoadedPage, Visit, VisitRequest } from '../../model/visit.ts';
import type { Fetcher } from '../../net/fetcher.ts';
import { urlKey } from '../../url/normalize.ts';
import { hasPdfPath, startsAsPdf } from '../../visit/pdf/recognize.ts';
import type { LoadResult, PageLoader } from '../page-loader.ts';
import type { Parsers } from '../parsers.ts';
import type { App } from './app.ts';
import { Assets } from './assets.ts';
import { type AuditSampler, arrivalOf, readAlike } from './audit-sampler.ts';
import { type PageCache, revalidationOf } from './page-cache.ts';
import { pageCodeOf } from './page-code.ts';
import { Revalidator } from './revalidator.ts';
import type { OwnHtml, RouteResult } from './route-examiner.ts';
import { SiteShortcuts } from './site-shortcuts.ts';
import { TabLimit } from './tab-limit.ts';
import { type Assessment, Template } from './template.ts';

/** With fewer pages waiting, learning a shortcut costs more than it saves. */
const MIN_WAITING = 10;
/** Calibration loads that run side by side mostly find the same kinds of element. */
const MAX_CALIBRATIONS = 2;
const MAX_REREADS = 3;

export interface ShortcutParts {
  job: Job;
  loader: PageLoader;
  parsers: Parsers;
  cache: PageCache;
  client: Fetcher;
  login: Login | undefined;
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

type Answer = Visit & LoadedPage;

/** Chooses the cheapest path that reads a page as a full load would. Any doubt means a full load. */
export class Shortcuts {
  /** There is none with a session: a page may depend on tokens that only its scripts know how to send. */
  readonly revalidator: Revalidator | undefined;
  readonly #parts: ShortcutParts;
  readonly #sites = new Map<Host, SiteShortcuts>();
  /** Pages wait for a tab here and not in the pool, so that they profit from what is learned meanwhile. */
  readonly #tabs: TabLimit;
  #isLarge = false;
  readonly #calibrations = pLimit(MAX_CALIBRATIONS);

  constructor(parts: ShortcutParts) {
    this.#parts = parts;
    const revalidates = parts.job.render !== 'always' && !parts.login;
    this.revalidator = revalidates ? new Revalidator(parts.cache, (host) => this.#siteOf(host).assets) : undefined;
    this.#tabs = new TabLimit(parts.job.concurrency, parts.capacity);
  }

  async read(request: LoadRequest): Promise<LoadResult> {
    const { revalidator } = this;
    const { job, loader } = this.#parts;
    const { url, host, signal, minWaitMs } = request;
    if (job.render === 'always') return loader.read(url, host, signal, { captureSession: !host.isPrimed, minWaitMs });
    if (!revalidator) return loader.withRenewal(url, host, signal, () => this.#loadFresh(request), { minWaitMs });

    const loadFresh = async (known?: Visit): Promise<LoadResult> => {
      const read = await this.#loadFresh(request, known);
      return { ...read, revalidation: revalidationOf(read, host.session) };
    };
    // What the first page leaves in cookies and storage is never stored, so it has to run again.
    const cached = request.isRetry ? undefined : revalidator.entryOf(url);
    if (!cached || (!host.isPrimed && !cached.revalidation.leftNoState)) return loadFresh();

    const validator = cached.redirect ? undefined : cached.revalidation.validator;
    const answer = await loader.visit(url, host, signal, { path: 'plain', validator });
    const kept = await revalidator.revalidate(cached, answer, host, signal);
    if (kept) return kept;
    const isBodyless = answer.kind === 'answered' && answer.status === 304;
    if (isBodyless || job.render !== 'never') await host.throttle.acquire(signal);
    return loadFresh(isBodyless ? undefined : answer);
  }

  /** `known` is the page's plain answer, if that has been asked for already. */
  async #loadFresh(request: LoadRequest, known?: Visit): Promise<LoadResult> {
    const { job, loader } = this.#parts;
    const { url, host, signal } = request;
    const ask = async (): Promise<Visit> => known ?? loader.visit(url, host, signal, { path: 'plain' });
    if (job.render === 'never') return loader.classifyVisit(await ask());
    if (known && isOverloaded(known)) return loader.classifyVisit(known);

    const site = this.#siteOf(host);
    if (request.isRetry || hasPdfPath(url) || !this.#isWorthwhile(host))
      return this.#tabs.run(() => this.#load(request));

    const answer = await ask();
    if (isOverloaded(answer)) return loader.classifyVisit(answer);
    const read = await this.#follow(request, answer, site);
    site.recordOutcome(read.visit.path !== 'full');
    return read;
  }

  #isWorthwhile(host: Host): boolean {
    const { job, login, backlog } = this.#parts;
    // A throttled site is read no faster by any path, and only a browser can click.
    if (!host.isPrimed || host.throttle.delayMs > 0 || job.explore) return false;
    if (login && !login.isSteady) return false;
    this.#isLarge ||= backlog() >= MIN_WAITING;
    return this.#isLarge && this.#siteOf(host).isPromising;
  }

  async #follow(request: LoadRequest, answer: Visit, site: SiteShortcuts): Promise<LoadResult> {
    if (isDead(answer)) return this.#loadDead(request, answer, site.deadLinks);
    const isOwnPage = answer.kind === 'loaded' && new URL(answer.address).origin === request.host.origin;
    if (!isOwnPage || startsAsPdf(answer.source ?? '')) return this.#tabs.run(() => this.#load(request));

    const code = pageCodeOf(answer.source ?? '', answer.address);
    const isUnknown = (): boolean => Object.values(site.match(answer, code)).every((known) => !known);
    const first = isUnknown() ? await this.#tabs.run(() => (isUnknown() ? this.#load(request) : undefined)) : undefined;
    if (first) return first;

    const { template } = site.match(answer, code);
    const plain = template && (await this.#loadPlain(request, answer, template));
    if (plain) return plain;
    const { app } = site.match(answer, code);
    const html = app?.audit.isRevoked === false ? await site.ownHtmlOf(answer, code) : undefined;
    return this.#tabs.run(() => (app && html ? this.#loadInApp(request, answer, app, html) : this.#load(request)));
  }

  /** Some servers give an app's routes only to a browser, so a plain "not found" has to be proven like any shortcut. */
  async #loadDead(request: LoadRequest, answer: Visit, audit: AuditSampler): Promise<LoadResult> {
    const plain = await this.#parts.loader.classifyVisit(answer);
    return this.#tabs.run(async () => {
      if (audit.admits(request.url)) return plain;
      const full = await this.#load(request);
      if (readAlike(plain, full)) audit.recordMatch();
      else if (full.visit.kind === 'loaded') audit.revoke(request.url);
      return full;
    });
  }

  /** The page's own answer starts an app, so a tab that runs the app can show it without a load. */
  async #loadInApp(request: LoadRequest, answer: Answer, app: App, html: OwnHtml): Promise<LoadResult> {
    const { url, address, hops, status, headers, source } = answer;
    const show = async (route: string): Promise<RouteResult | LoadResult> => {
      const visit = await this.#visit({ ...request, url: route }, { path: 'in-app', boots: app.boots });
      // The server's redirect has been followed already.
      const asked = route === address ? { ...visit, url, hops: [...hops, ...visit.hops] } : visit;
      if (asked.path === 'full') return this.#note(request, asked);
      const { loader } = this.#parts;
      const shown = await loader.classifyVisit(asked.kind === 'loaded' ? { ...asked, status, headers, source } : asked);
      const read = shown.extraction ? loader.classify(shown.visit, html.page.respell(shown.extraction)) : shown;
      const hasMoved = visit.kind === 'loaded' && urlKey(visit.address) !== urlKey(route);
      const examined = app.examiner.examine(read, html);
      return { ...examined, isUnsound: examined.isUnsound || hasMoved };
    };

    if (app.audit.isRevoked || (await app.needsFullLoad(address, request.signal))) return this.#load(request);
    let route = await show(address);
    if ('read' in route && app.mayShowLayout(route)) {
      // A feature that goes on the way to the home route and returns with this route belongs to this route.
      await show(app.home);
      const again = await show(address);
      if (!('read' in again) || readAlike(route.read, again.read)) route = again;
    }
    return 'read' in route ? app.settle(route, () => this.#load(request)) : route;
  }

  /** Reads a page of a template from its raw HTML, or learns from its full load. Nothing, if it needs a browser. */
  async #loadPlain(request: LoadRequest, answer: Answer, template: Template): Promise<LoadResult | undefined> {
    if (template.audit.isRevoked || !Template.canParse(answer)) return undefined;
    let raw = await template.readRaw(answer);
    const assess = async (): Promise<Assessment> => {
      if (template.audit.isRevoked) return 'suspect';
      if (!raw && template.canRead) raw = await template.readRaw(answer);
      for (let tries = MAX_REREADS; tries > 0 && template.assess(raw) === 'stale'; tries--)
        raw = await template.readRaw(answer);
      return template.assess(raw);
    };
    const calibrate = async (): Promise<LoadResult> => {
      const full = await this.#tabs.run(() => this.#load(request, { observeScripts: true }));
      await template.learn(full, answer, raw, request.signal);
      return full;
    };
    const isNew = async (): Promise<boolean> => {
      const assessment = await assess();
      return assessment === 'new' || (assessment !== 'suspect' && !template.audit.isProven);
    };

    if (await isNew()) {
      const calibrated = await this.#calibrations(async () => ((await isNew()) ? calibrate() : undefined));
      if (calibrated) return calibrated;
    }
    if ((await assess()) !== 'known' || !raw) return undefined;
    const read = template.accept(answer, raw);
    return arrivalOf(read).reading && template.audit.admits(request.url) ? read : calibrate();
  }

  async #load(request: LoadRequest, overrides: Partial<VisitRequest> = {}): Promise<LoadResult> {
    const captureSession = !request.host.isPrimed;
    return this.#note(request, await this.#visit(request, { ...overrides, path: 'full', captureSession }));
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
    const { job, client, login, loader, parsers, onRevoke } = this.#parts;
    const site =
      this.#sites.get(host) ?? new SiteShortcuts(new Assets(host, client, job, login), { loader, parsers }, onRevoke);
    this.#sites.set(host, site);
    return site;
  }
}

/** A server that is busy or down is not asked again at once, by a browser. */
function isOverloaded(answer: Visit): boolean {
  return answer.kind === 'answered' && (answer.status === 429 || answer.status >= 500);
}

function isDead(answer: Visit): boolean {
  return answer.kind === 'answered' && (answer.status === 404 || answer.status === 410);
}
