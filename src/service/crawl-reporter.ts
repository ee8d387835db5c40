import { messageOf, RenderCrawlError } from '../model/errors.ts';
import { type CrawlEvent, PHASE_NAMES, type Progress } from '../model/events.ts';
import type { CrawlResult } from '../model/result.ts';
import { describeUnmet } from '../report/summary.ts';
import type { CrawlExit, CrawlMessage } from './crawl-protocol.ts';
import { SERVICE_LIMITS } from './limits.ts';
import type { Entry, LogLine } from './schemas.ts';
import { isExplained } from './service-error.ts';

const MAX_MESSAGE = 2000;
/** URLs that a rule kept out may be far more than those visited, and must not push them out of the list. */
const MAX_SKIPPED = SERVICE_LIMITS.pagesPerRun / 10;

/** Converts a crawl's events and result into the API's log and page entries. */
export class CrawlReporter {
  /** Takes the secrets out of a message, once the job is known. */
  mask: (message: string) => string = (message) => message;
  #entries: Entry[] = [];
  #progress: Progress | undefined;

  get hasEntries(): boolean {
    return this.#entries.length > 0;
  }

  take(): CrawlMessage {
    return { entries: this.#entries.splice(0), progress: this.#progress };
  }

  onEvent(event: CrawlEvent): void {
    if (event.type === 'notice') this.#log(event.level, event.message);
    if (event.type === 'phase') this.#log('info', `${PHASE_NAMES[event.phase]}.`);
    if (event.type !== 'page') return;
    const { url, outcome, path, durationMs, progress } = event;
    const reason = outcome.kind === 'indexed' ? undefined : this.#clean(outcome.reason);
    const data = { url, outcome: outcome.kind, reason, path, duration_ms: Math.round(durationMs) };
    this.#entries.push({ kind: 'page', data });
    this.#progress = progress;
  }

  finish(result: CrawlResult): CrawlExit {
    const { indexed, removed, notDue = 0, failures, complete, incompleteBecause } = result;
    // Duplicates and soft 404s are known only when the crawl has ended.
    const notes = { skipped: result.skipped.slice(0, MAX_SKIPPED), gone: result.gone, failed: failures };
    for (const outcome of ['skipped', 'gone', 'failed'] as const) {
      for (const { url, reason } of notes[outcome].slice(0, SERVICE_LIMITS.pagesPerRun)) {
        this.#entries.push({ kind: 'page', data: { url, outcome, reason: this.#clean(reason) } });
      }
    }

    const unmet = result.expectations?.find(({ met }) => !met);
    const problem = result.problem ?? (unmet && describeUnmet(unmet));
    const reach = complete ? 'The crawl is complete.' : `The crawl is incomplete: ${incompleteBecause.join('; ')}.`;
    const reason = this.#clean(problem ?? (result.status === 'dry-run' ? `A dry run wrote nothing. ${reach}` : reach));
    const { done: visited = 0, queued = 0 } = this.#progress ?? {};
    const counts = {
      visited,
      queued: complete ? 0 : queued,
      failed: failures.length,
      indexed: result.status === 'refused' ? 0 : indexed,
      gone: result.gone.length,
      removed,
      not_due: notDue,
    };
    return { kind: 'ended', run: { status: problem === undefined ? 'succeeded' : 'failed', reason, counts, complete } };
  }

  fail(error: unknown): CrawlExit {
    if (error instanceof RenderCrawlError && error.code === 'locked') return { kind: 'locked' };
    if (isExplained(error)) {
      return { kind: 'ended', run: { status: 'failed', reason: this.#clean(error.message) } };
    }
    const stack = this.#clean((error instanceof Error && error.stack) || messageOf(error));
    const reason = "render-crawl has a bug; the server's log tells more.";
    return { kind: 'ended', run: { status: 'failed', reason }, stack };
  }

  #clean(message: string): string {
    return this.mask(message).slice(0, MAX_MESSAGE).toWellFormed();
  }

  #log(level: LogLine['level'], message: string): void {
    this.#entries.push({ kind: 'log', data: { time: new Date().toISOString(), level, message: this.#clean(message) } });
  }
}
