import { byId, type Child, element, render } from '../dom.ts';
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
    const { pages, source } = this.#crawl;
    const done = pages.filter(({ outcome }) => outcome !== 'waiting').length;
    const isRunning = source?.state === 'running';
    const advice = isRunning
      ? 'Duplicates, soft 404s and changes to the index show when the crawl ends.'
      : 'It stopped early. The same command with --resume goes on from here.';
    return [
      element('h2', {}, isRunning ? 'Under way' : 'Unfinished'),
      element('progress', { value: String(done), max: String(pages.length), 'aria-label': 'Pages done' }),
      element('p', {}, `${formatNumber(done)} done of ${formatCount(pages.length, 'page')} found so far`),
      element('p', { class: 'note' }, advice),
    ];
  }

  #changes(): Child[] {
    const { lastRuns } = this.#crawl;
    const publishedAt = lastRuns
      .map((run) => run.publishedAt)
      .sort()
      .at(-1);
    const changes: Record<string, { url: string; reason?: string }[]> = {
      Added: lastRuns.flatMap(({ added }) => added.map((url) => ({ url }))),
      Changed: lastRuns.flatMap(({ changed }) => changed.map((url) => ({ url }))),
      Removed: lastRuns.flatMap(({ removed }) => removed),
      Kept: lastRuns.flatMap(({ kept }) => kept),
    };
    const lists = Object.entries(changes).filter(([name, pages]) => name !== 'Kept' || pages.length > 0);
    return [
      element('h2', {}, lastRuns.length > 1 ? 'Last run of each site' : 'Last run'),
      publishedAt && element('time', { class: 'note', datetime: publishedAt }, formatTime(publishedAt)),
      lastRuns.some(({ complete }) => !complete) &&
        element('p', { class: 'caution' }, 'It was not complete, so pages and links may be missing.'),
      ...lists.map(([name, pages]) =>
        this.#lists.list(name, pages, ({ url, reason }) => [
          pageLink(this.#crawl, url),
          reason && element('span', { class: 'note' }, reason),
        ]),
      ),
    ];
  }
}
