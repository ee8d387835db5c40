import type { Browser } from 'playwright';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { LoadPath } from '../../model/outcome.ts';
import type { Hop, Visit, VisitEnd, Visitor, VisitRequest, VisitSettings } from '../../model/visit.ts';
import type { Spacing } from '../spacing.ts';
import { ControlMemory } from './control-memory.ts';
import { IgnoredRequests } from './ignored-requests.ts';
import { LanguageAttempts } from './language-attempts.ts';
import { PageLoad, RELOAD, type SiteMemory } from './page-load.ts';
import type { Tab } from './tab.ts';
import { TabPool } from './tab-pool.ts';
import { canShowRoute, canShowRoutes } from './warm-tab.ts';

/** Reads pages in a pool of tabs. */
export class BrowserVisitor implements Visitor {
  readonly #settings: VisitSettings;
  readonly #spacing: Spacing;
  readonly #pool: TabPool;
  readonly #memories = new Map<string, SiteMemory>();

  constructor(settings: VisitSettings, spacing: Spacing, onNotice: (message: string) => void) {
    this.#settings = settings;
    this.#spacing = spacing;
    this.#pool = new TabPool(settings, onNotice);
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const { origin } = new URL(request.url);
    const memory = this.#memories.get(origin) ?? { ignored: new IgnoredRequests(), controls: new ControlMemory() };
    this.#memories.set(origin, memory);

    // A full load prefers a tab with no running app, to keep the warm tabs for in-app routes.
    const prefers = (tab: Tab): boolean => (request.path === 'in-app' ? canShowRoute(tab, request) : !tab.app);
    const spares = (tab: Tab): boolean => request.path === 'in-app' && canShowRoutes(tab);

    // The deadline starts with the first request: waiting for a tab is not the page's fault.
    let startedAt: number | undefined;
    let hops: Hop[] = [];
    let path: LoadPath = 'full';
    let end: VisitEnd | typeof RELOAD = RELOAD;
    const attempts = new LanguageAttempts(request.url, this.#settings);
    while (end === RELOAD) {
      end = await this.#pool
        .withTab({ origin, session: request.session, prefers, spares }, async (tab) => {
          await this.#spacing.wait(request, signal);
          signal.throwIfAborted();
          startedAt ??= performance.now();
          const load = new PageLoad(tab, request, this.#settings, memory, startedAt + this.#settings.timeoutMs);
          hops = load.hops.taken;
          path = load.path;
          return attempts.run(tab, load, signal);
        })
        .catch((error: unknown): VisitEnd => {
          signal.throwIfAborted();
          if (error instanceof RenderCrawlError) throw error;
          const reason = `no tab could be opened (${messageOf(error).split('\n')[0]})`;
          return { kind: 'failed', rule: 'crash', reason };
        });
    }
    const durationMs = startedAt === undefined ? 0 : performance.now() - startedAt;
    return { url: request.url, path, hops, durationMs, ...end };
  }

  /** For work that needs a page, but none of the site's. It counts as a tab. */
  withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
    return this.#pool.withBrowser(work);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
