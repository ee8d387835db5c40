import { button, byId, type Child, element, render } from '../dom.ts';
import type { Crawl } from './crawl.ts';
import { LongLists } from './long-lists.ts';
import { pageLink } from './marks.ts';
import { formatCount, formatNumber, formatTime } from './words.ts';

/** What the last run added, changed and removed, or how far the present one has come. */
export class RunPanel {
  readonly #panel = byId('last-run');
  readonly #lists = new LongLists(this.#panel, () => this.show());
  readonly #crawl: Crawl;

  constructor(crawl: Crawl) {
    this.#crawl = crawl;
  }

  show(): void {
    render(this.#panel, ...(this.#crawl.source?.state === 'published' ? this.#changes() : this.#progress()));
  }

  #progress(): Child[] {
    const { pages, source, ending } = this.#crawl;
    const done = pages.filter(({ outcome }) => outcome !== 'waiting').length;
    const heading = source?.state === 'running' ? 'Under way' : source?.state === 'refused' ? 'Refused' : 'Unfinished';
    return [
      element('h2', {}, heading),
      element('progress', { value: String(done), max: String(pages.length), 'aria-label': 'Pages done' }),
      element('p', {}, `${formatNumber(done)} done of ${formatCount(pages.length, 'page')} found so far`),
      ending && element('p', { class: 'caution' }, ending.message),
      element('p', { class: 'note' }, ...this.#advice()),
      ...(ending?.status === 'refused' ? [this.#list('Would be removed', ending.removals), ...this.#holds()] : []),
    ];
  }

  #advice(): Child[] {
    const { source, ending } = this.#crawl;
    if (source?.state === 'running')
      return ['Duplicates, soft 404s and changes to the index show when the crawl ends.'];
    if (source?.state === 'refused') return ['The index is as it was before this run.'];
    const jobs = element('a', { href: '/jobs' }, 'jobs page');
    if (source?.isJob)
      return ending
        ? ["It is a job's run. See the ", jobs, '.']
        : ['Its job is paused, or waits for its turn. It goes on from the ', jobs, '.'];
    return [`${ending ? '' : 'It was interrupted. '}The same command with --resume goes on from here.`];
  }

  #holds(): Child[] {
    return this.#crawl.holds.flatMap(({ reason, release, pages }) => [
      this.#list(
        `Held, as ${reason}`,
        pages.map(({ url, detail }) => ({ url, reason: detail })),
      ),
      element('p', { class: 'note' }, release),
    ]);
  }

  #list(name: string, pages: { url: string; reason?: string }[]): HTMLElement {
    return this.#lists.list(name, pages, ({ url, reason }) => [
      pageLink(this.#crawl, url),
      reason && element('span', { class: 'note' }, reason),
    ]);
  }

  /** What is shown is not the latest that has happened to the site. */
  #laterRun(): Child {
    const { source, sources } = this.#crawl;
    const later = sources.find(({ id }) => id === source?.laterRun);
    if (!later) return undefined;
    const what =
      later.state === 'refused' ? 'A later run was refused, and wrote nothing. ' : 'A later run has not finished. ';
    return element(
      'p',
      { class: 'caution' },
      what,
      button('source', later.id, { class: 'page-link' }, 'Show that run'),
    );
  }

  #changes(): Child[] {
    const { lastRuns } = this.#crawl;
    const publishedAt = lastRuns
      .map((run) => run.publishedAt)
      .sort()
      .at(-1);
    const held = new Set(this.#crawl.holds.flatMap(({ pages }) => pages.map(({ url }) => url)));
    const changes: Record<string, { url: string; reason?: string }[]> = {
      Added: lastRuns.flatMap(({ added }) => added.map((url) => ({ url }))),
      Changed: lastRuns.flatMap(({ changed }) => changed.map((url) => ({ url }))),
      Removed: lastRuns.flatMap(({ removed }) => removed),
      Kept: lastRuns.flatMap(({ kept }) => kept.filter(({ url }) => !held.has(url))),
    };
    const lists = Object.entries(changes).filter(([name, pages]) => name !== 'Kept' || pages.length > 0);
    return [
      element('h2', {}, lastRuns.length > 1 ? 'Last run of each site' : 'Last run'),
      publishedAt && element('time', { class: 'note', datetime: publishedAt }, formatTime(publishedAt)),
      this.#laterRun(),
      lastRuns.some(({ complete }) => !complete) &&
        element('p', { class: 'caution' }, 'It was not complete, so pages and links may be missing.'),
      ...lists.map(([name, pages]) => this.#list(name, pages)),
      ...this.#holds(),
    ];
  }
}
