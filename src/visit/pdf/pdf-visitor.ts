import pLimit from 'p-limit';
import { RenderCrawlError } from '../../model/errors.ts';
import type { PdfReading } from '../../model/pdf.ts';
import type { SnapshotNode } from '../../model/snapshot.ts';
import type { LoadedPage, Visit, VisitEnd, Visitor, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { holdsPage } from '../answer.ts';
import type { BrowserVisitor } from '../browser/browser-visitor.ts';
import { crashFailure } from '../browser/load-failures.ts';
import type { Spacing } from '../spacing.ts';
import { type Download, Downloader } from './downloader.ts';
import { ReaderPool } from './reader-pool.ts';
import { declaresPdf, fileNameOf, hasPdfPath, isUntyped, PDF_TYPE, startsAsPdf } from './recognize.ts';
import { snapshotOf } from './snapshot.ts';

/** A file is held in memory from its download until it is read, and reading it keeps a core busy. */
const MAX_FILES = 4;

type Answer = Visit & { kind: 'answered' };

/** Visits pages in the browser, and reads those addresses as PDF files that turn out to be such. */
export class PdfVisitor implements Visitor {
  readonly #settings: VisitSettings;
  readonly #browser: BrowserVisitor;
  readonly #downloader: Downloader;
  readonly #readers = new ReaderPool();
  readonly #limit = pLimit(MAX_FILES);

  constructor(settings: VisitSettings, spacing: Spacing, browser: BrowserVisitor) {
    this.#settings = settings;
    this.#browser = browser;
    this.#downloader = new Downloader(settings, spacing);
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const readsPdf = request.rules.files?.includes('pdf') === true;
    if (readsPdf && hasPdfPath(request.url)) {
      const file = await this.#visitFile(request, signal);
      if (file.kind !== 'answered' || !holdsPage(file.status, file.headers)) return file;
    }

    const visit = withTrueType(await this.#browser.visit(request, signal));
    if (!('headers' in visit) || this.#settings.inspect || !needsBytes(visit, readsPdf)) return visit;

    const file = await this.#visitFile(request, signal);
    if (!readsPdf) return file.kind === 'answered' && declaresPdf(file.headers) ? file : visit;
    if (file.kind !== 'answered' || !holdsPage(file.status, {})) return file;
    const reason = 'a PDF file that was sent to the browser, but not when it was requested again';
    return declaresPdf(visit.headers) ? { ...startOf(file), kind: 'failed', rule: 'network', reason } : visit;
  }

  async close(): Promise<void> {
    await Promise.all([this.#downloader.close(), this.#browser.close()]);
  }

  /** Downloads the address and reads it, unless it is no PDF file after all. */
  #visitFile(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    return this.#limit(async () => {
      const { bytes, ...download }: Download = await this.#downloader.download(request, signal);
      if (!bytes || download.kind !== 'answered') return { ...download, path: 'full' };
      const startedAt = performance.now();
      const reading = await this.#browser
        .withBrowser((browser) => this.#readers.read(browser, bytes, this.#settings.timeoutMs, signal))
        .catch((error: unknown) => {
          signal.throwIfAborted();
          if (error instanceof RenderCrawlError) throw error;
          return crashFailure(error);
        });
      const durationMs = download.durationMs + performance.now() - startedAt;
      return { ...startOf(download), durationMs, ...endOf(reading, download) };
    });
  }
}

function startOf({ url, hops, durationMs }: Visit): Pick<Visit, 'url' | 'path' | 'hops' | 'durationMs'> {
  return { url, path: 'full', hops, durationMs };
}

function endOf(reading: PdfReading | VisitEnd, { url, hops, status, headers }: Answer): VisitEnd {
  if (reading.kind === 'too-large') return { kind: 'failed', rule: 'too-large', reason: reading.reason };
  if (reading.kind !== 'text' && reading.kind !== 'unreadable') return reading;
  const address = hops.at(-1)?.url ?? url;
  const text = reading.kind === 'text' ? reading.text : { title: '', description: '', lang: '', pages: [], errors: [] };
  return {
    kind: 'loaded',
    status,
    headers,
    address,
    snapshot: snapshotOf(text, address, fileNameOf(address, headers)),
    pdf: reading.kind === 'text' ? {} : { problem: reading.problem },
    resources: [],
    errors: text.errors,
    routes: [],
  };
}

/** Whether to download what the browser got. A file that is not to be read is still counted, and loses its document. */
function needsBytes(visit: Answer | LoadedPage, readsPdf: boolean): boolean {
  const { status, headers } = visit;
  const type = headers['content-type'];
  // A browser that has a PDF viewer shows such a file in it, as a page without text.
  if (visit.kind === 'loaded') return type === undefined && !bodyOf(visit).some(hasText);
  if (!holdsPage(status, {})) return false;
  if (declaresPdf(headers)) return readsPdf;
  return isUntyped(headers) || (readsPdf && /^\s*text\/plain/i.test(type ?? ''));
}

/** A PDF file that is sent as HTML is shown as a page of its bytes. */
function withTrueType(visit: Visit): Visit {
  if (visit.kind !== 'loaded') return visit;
  const [first] = bodyOf(visit);
  if (typeof first !== 'string' || !startsAsPdf(first)) return visit;
  const headers = { ...visit.headers, 'content-type': PDF_TYPE };
  return { ...startOf(visit), kind: 'answered', status: visit.status, headers };
}

function bodyOf({ snapshot }: LoadedPage): SnapshotNode[] {
  const body = snapshot?.root.children.find((child) => typeof child !== 'string' && child.tag === 'body');
  return typeof body === 'object' ? body.children : [];
}

function hasText(node: SnapshotNode): boolean {
  return typeof node === 'string' ? node.trim() !== '' : node.children.some(hasText);
}
