import { type CrawlEvent, PHASE_NAMES, type Progress } from '../model/events.ts';
import { formatNotice } from '../report/notice.ts';
import type { Palette } from '../report/palette.ts';
import { formatFetched, formatProgress } from '../report/progress.ts';
import { isInteractive, type Output, paletteFor } from './terminal.ts';

const LIVE_INTERVAL_MS = 100;
const PLAIN_INTERVAL_MS = 10_000;
const ERASE_LINE = '\r\x1b[K';

export interface Verbosity {
  quiet?: boolean;
  verbose?: boolean;
}

/** Shows a run's events: one live line with notices above it at a terminal, and a plain line now and then elsewhere. */
export class ProgressDisplay {
  readonly #output: Output;
  readonly #verbosity: Verbosity;
  readonly #palette: Palette;
  readonly #live: boolean;
  readonly #ticker: NodeJS.Timeout | undefined;
  readonly #startMs = performance.now();
  #progress: Progress = { done: 0, queued: 0, failed: 0 };
  #phase = 'Starting';

  constructor(output: Output, verbosity: Verbosity) {
    this.#output = output;
    this.#verbosity = verbosity;
    this.#palette = paletteFor(output);
    this.#live = isInteractive(output) && !verbosity.quiet;
    if (verbosity.quiet) return;
    this.#ticker = setInterval(() => this.#draw(), this.#live ? LIVE_INTERVAL_MS : PLAIN_INTERVAL_MS).unref();
  }

  show(event: CrawlEvent): void {
    switch (event.type) {
      case 'notice':
        if (event.level === 'info' && this.#verbosity.quiet) break;
        this.#print(formatNotice(event.level, event.message, this.#palette));
        break;
      case 'page':
        this.#progress = event.progress;
        if (this.#verbosity.verbose) this.#print(formatFetched(event));
        break;
      case 'phase':
        this.#phase = PHASE_NAMES[event.phase];
        break;
    }
  }

  close(): void {
    clearInterval(this.#ticker);
    if (this.#live) this.#output.write(ERASE_LINE);
  }

  #print(line: string): void {
    this.#output.write(this.#live ? `${ERASE_LINE}${line}\n${this.#status()}` : `${line}\n`);
  }

  #draw(): void {
    this.#output.write(this.#live ? ERASE_LINE + this.#status() : `${this.#status()}\n`);
  }

  #status(): string {
    // A line that touches the last column wraps, and then it cannot be erased.
    const width = this.#live ? (this.#output.columns || 80) - 1 : Infinity;
    const label = width < 40 ? '' : `${this.#phase}: `;
    const figures = formatProgress(this.#progress, performance.now() - this.#startMs, width - label.length);
    return this.#palette.cyan(label) + figures;
  }
}
