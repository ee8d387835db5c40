import type { PageRecord } from '../../model/page-record.ts';
import { withoutQuery } from '../../model/url-parts.ts';
import type { Visit } from '../../model/visit.ts';
import { graceMs } from '../../model/work-key.ts';
import { maskVolatile } from '../../visit/faults.ts';

const MAX_PATHS = 10_000;
/** The share of the time-out that a request gets when there is reason to think that it does answer. */
const LONG_WAIT_SHARE = 2 / 3;

/** Pages that were read while one request was open, and how long to wait for it when they are read again. */
export interface Incomplete {
  pages: PageRecord[];
  minWaitMs: number;
}

/** Tells an API that was slow for a while from a long poll, by what became of its requests on other pages. */
export class SlowRequests {
  /** By path: the first address that was left open there. */
  readonly #open = new Map<string, string>();
  /** Paths that have answered on some page, or that are asked for with values that differ from page to page. */
  readonly #likeAnApi = new Set<string>();

  observe(visit: Visit): void {
    if (visit.kind !== 'loaded') return;
    const data = visit.resources.filter(({ own, type }) => own && type === 'data');
    const open = data.filter(({ status, error, isStalled }) => isStalled || (status ?? error) === undefined);
    const openByPath = new Map(open.map(({ url, bodyHash }) => [withoutQuery(url), maskVolatile(url) + bodyHash]));

    for (const path of data.map(({ url }) => withoutQuery(url))) {
      const request = openByPath.get(path);
      if (request !== undefined && !this.#open.has(path)) this.#open.set(path, request);
      const isLikeAnApi = request === undefined || request !== this.#open.get(path);
      if (isLikeAnApi && this.#likeAnApi.size < MAX_PATHS) this.#likeAnApi.add(path);
    }
  }

  /** One entry for each path that may answer by now. A lone page has had its retry, and that was all there is to try. */
  incomplete(pages: Iterable<PageRecord>, timeoutMs: number): Incomplete[] {
    const byPath = new Map<string, PageRecord[]>();
    for (const page of pages) {
      const path = page.text?.faults?.find(({ kind }) => kind === 'unanswered')?.ownPath;
      if (path === undefined) continue;
      const waiting = byPath.get(path) ?? [];
      waiting.push(page);
      byPath.set(path, waiting);
    }
    return [...byPath].flatMap(([path, waiting]) => {
      if (this.#likeAnApi.has(path)) return { pages: waiting, minWaitMs: LONG_WAIT_SHARE * timeoutMs };
      return waiting.length > 1 ? { pages: waiting, minWaitMs: graceMs(timeoutMs) } : [];
    });
  }
}
