import type { Secrets } from '../auth/secrets.ts';
import { readMetadata } from '../extract/metadata.ts';
import { find } from '../extract/tree.ts';
import { PROBE_SEGMENT } from '../finalize/soft-404.ts';
import { readDirectives } from '../load/rules/directives.ts';
import type { CheckJob } from '../model/finding.ts';
import type { LoadedPage, Visit, Visitor, VisitRequest } from '../model/visit.ts';
import type { NotesStore } from '../store/notes-store.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import { findBreaches } from './assertions.ts';
import { survey } from './survey.ts';

/** A visitor that keeps notes of every page that it loads in full. The last visit of a page counts. */
export class InspectingVisitor implements Visitor {
  readonly #secrets: Secrets;
  readonly #visitor: Visitor;
  readonly #store: NotesStore;
  readonly #job: CheckJob;

  constructor(visitor: Visitor, store: NotesStore, secrets: Secrets, job: CheckJob) {
    this.#secrets = secrets;
    this.#visitor = visitor;
    this.#store = store;
    this.#job = job;
  }

  get capacity(): Visitor['capacity'] {
    return this.#visitor.capacity;
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    // The snapshot is surveyed and changed here, before it is extracted.
    const visit = await this.#visitor.visit({ ...request, extract: undefined }, signal);
    const isNoindex = visit.kind === 'loaded' && strikeRobotsTags(visit);
    // A 404 probe gets no second try, so its notes must not replace those of a page that it redirects to.
    if (request.path === 'full' && !request.spotlights && !request.url.endsWith(PROBE_SEGMENT))
      this.#note(this.#secrets.maskVisit(visit), isNoindex);
    return visit;
  }

  close(): Promise<void> {
    return this.#visitor.close();
  }

  #note(visit: Visit, isNoindex: boolean): void {
    const asked = urlKey(visit.url);
    const inspection = 'inspection' in visit ? visit.inspection : undefined;
    if (!inspection) return this.#store.drop(asked);
    if (visit.kind !== 'loaded' || !visit.snapshot)
      return this.#store.put(asked, { title: '', links: [], inspection }, []);

    const { anchors, ...notes } = survey(visit.snapshot, visit.routes, this.#job.crawl.mapOrigins, visit.headers.link);
    const breaches = findBreaches(visit.snapshot.root, [visit.url, visit.address], this.#job);
    const page = { ...notes, ...breaches, inspection, isNoindex };
    // After a redirect, the crawl may record the page under either address.
    const arrived = urlKey(parseHttpUrl(visit.address) ?? visit.url);
    for (const key of new Set([asked, arrived]))
      this.#store.put(key, page, [...anchors, ...(inspection.scriptedFragments ?? [])]);
  }
}

/**
 * Staging sites say `noindex, nofollow` on every page. That is meant for search engines, so it is struck out.
 * Returns whether the page said `noindex`.
 */
function strikeRobotsTags({ headers, snapshot }: LoadedPage): boolean {
  const { noindex } = readDirectives(snapshot ? readMetadata(snapshot.root).robots : [], headers['x-robots-tag']);
  delete headers['x-robots-tag'];
  if (!snapshot) return noindex;
  find(snapshot.root, ({ tag, attrs }) => {
    if (tag === 'meta' && /^\s*(robots|render-crawl)\s*$/i.test(attrs.name ?? attrs.property ?? '')) attrs.content = '';
    if (tag === 'a' || tag === 'area') delete attrs.rel;
    return false;
  });
  return noindex;
}
