import { pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { PARSER_BUNDLE } from '../../extract/bundle.ts';
import type { CacheEntry, Dependency, Revalidation } from '../../model/cache-entry.ts';
import { isTransient } from '../../model/fault.ts';
import { isSignedIn, type Job } from '../../model/job.ts';
import type { PageContent } from '../../model/page-content.ts';
import type { Session } from '../../model/session.ts';
import type { Resource, Visit } from '../../model/visit.ts';
import type { CachedPages } from '../../store/cached-pages.ts';
import { alternatesInHeader } from '../../url/link-header.ts';
import type { Naming } from '../../url/naming.ts';
import { urlKey } from '../../url/normalize.ts';
import { inPageScript } from '../../visit/browser/in-page-script.ts';
import { READER_BUNDLE } from '../../visit/pdf/reader-script.ts';
import { hashOf, sourceHash, validatorOf } from '../../visit/validator.ts';
import type { Classification } from '../classify.ts';
import type { LoadResult } from '../page-loader.ts';
import { readingOptionsOf } from '../reading-options.ts';

/** A page can also change with the date, which no response shows. */
const LIFETIME_MS = 7 * 24 * 3_600_000;
const PACKAGE_FILE = new URL('../../../package.json', import.meta.url);

/** What earlier runs found at each address. Both revalidation and `--revisit` draw on it. */
export class PageCache {
  readonly #fingerprint: string;
  readonly #pages: CachedPages;
  readonly #naming: Naming;

  constructor(job: Job, pages: CachedPages, naming: Naming) {
    this.#fingerprint = fingerprintOf(job);
    this.#pages = pages;
    this.#naming = naming;
  }

  /** The entry to store for a page, if anything could bring it back. Its schedule is stored apart. */
  entryFor(
    { outcome, links, text, redirect }: Classification,
    { revalidation, schedule, lineHashes }: Pick<CacheEntry, 'revalidation' | 'schedule' | 'lineHashes'>,
  ): CacheEntry | undefined {
    const fingerprint = this.#fingerprint;
    return (revalidation ?? schedule) && { fingerprint, outcome, links, text, redirect, revalidation, lineHashes };
  }

  get(url: string): CacheEntry | undefined {
    const cached = this.#pages.entry(...this.#nameOf(url));
    return cached?.fingerprint === this.#fingerprint ? cached : undefined;
  }

  /**
   * The load that an entry stands for. `visit` says how it came to be used. The reading is decoded only when it is
   * asked for, which a spread of the classification does too.
   */
  restore(cached: CacheEntry, visit: Pick<Visit, 'url' | 'path' | 'durationMs'>): LoadResult | undefined {
    const { outcome, links, text, redirect, revalidation, cacheId } = cached;
    const pages = this.#pages;
    if (cacheId === undefined) return undefined;
    let reading: PageContent | undefined;
    const classification: Classification = {
      url: visit.url,
      outcome,
      links,
      text,
      redirect,
      restoredFrom: cached,
      get reading() {
        return (reading ??= text && pages.reading(cacheId));
      },
    };
    return {
      visit: { ...visit, hops: [], kind: 'answered', status: 304, headers: {} },
      extraction: undefined,
      classifications: [classification],
      revalidation,
    };
  }

  #nameOf(url: string): [site: string, key: string] {
    return [this.#naming.siteOf(url), this.#naming.publicKey(urlKey(url))];
  }
}

/** What a later run has to ask to keep this load, unless it depended on something that cannot be asked about. */
export function revalidationOf(
  { visit, classifications: [asked, arrived] }: LoadResult,
  session: Session | undefined,
): Revalidation | undefined {
  if (arrived ? !isRedirectedByServer(visit, arrived.url) : visit.hops.length > 0) return undefined;
  const { outcome, text } = arrived ?? asked;
  const common = { expiresAt: Date.now() + LIFETIME_MS, stateHash: stateHashOf(session) };
  // Some servers give an app's routes only to a browser, so only a browser's "not found" is kept.
  if (outcome.kind === 'gone' && visit.kind === 'answered' && visit.path === 'full')
    return { ...common, validator: {}, dependencies: [], leftNoState: false };
  if (visit.kind !== 'loaded' || visit.usedWorker) return undefined;
  // A file is not downloaded just to be compared, so it needs a validator of the server's.
  if (visit.source === undefined && !(visit.pdf && validatorOf(visit.headers))) return undefined;
  const dependencies = dependenciesOf([...(visit.boot?.fetchedBefore ?? []), ...visit.resources]);
  if (!text || text.faults?.some(isTransient) || !dependencies) return undefined;
  return {
    ...common,
    validator: { ...validatorOf(visit.headers), hash: visit.source && answerHash(visit.source, visit.headers) },
    dependencies,
    leftNoState:
      visit.path === 'plain' || visit.pdf !== undefined || (visit.session !== undefined && isEmpty(visit.session)),
  };
}

/** Whether HTTP redirects alone have led to this address, so that a plain request is led there too. */
export function isRedirectedByServer({ hops }: Visit, to: string): boolean {
  const last = hops.at(-1);
  return last !== undefined && urlKey(last.url) === urlKey(to) && hops.every(({ status }) => status !== undefined);
}

/** Whether the answer to a conditional request is the document, or the 404 or 410, that the entry was made from. */
export function isSameDocument({ revalidation, outcome, links }: CacheEntry, answer: Visit): boolean {
  if (answer.hops.length > 0) return false;
  if (outcome.kind === 'gone') return answer.kind === 'answered' && answer.status === outcome.status;
  // A header can add or lift `noindex`, or lead elsewhere, while the file stays the same.
  if (answer.kind === 'answered')
    return (
      answer.status === 304 &&
      (answer.headers['x-robots-tag'] ?? answer.headers.refresh) === undefined &&
      alternatesInHeader(answer.headers.link, answer.url).every(({ url }) => links.some((link) => link.url === url)) &&
      outcome.kind === 'indexed'
    );
  return answer.kind === 'loaded' && answerHash(answer.source ?? '', answer.headers) === revalidation?.validator.hash;
}

/** A hash of the cookies and storage that scripts can read. Ids and times are left out, since they differ in every run. */
export function stateHashOf(session: Session | undefined): string {
  const items = [
    ...(session?.cookies.filter(({ httpOnly }) => !httpOnly) ?? []),
    ...(session?.origins.flatMap((saved) => [...saved.localStorage, ...(saved.sessionStorage ?? [])]) ?? []),
  ];
  const described = items.map(({ name, value }) => `${name}=${value.replace(/[\w-]{16,}|\d{8,}/g, '')}`);
  return hashOf(JSON.stringify(described.sort()));
}

function answerHash(source: string, headers: Record<string, string>): string {
  const heeded = ['x-robots-tag', 'refresh', 'link', 'content-language'].map((name) => headers[name] ?? '');
  return `${sourceHash(source)} ${hashOf(heeded.join('\n'))}`;
}

function dependenciesOf(resources: Resource[]): Dependency[] | undefined {
  const dependencies = new Map<string, Dependency>();
  for (const { url, method, type, own, status, error, validator, refused } of resources) {
    // The write guard will refuse it again, and revalidation must not send it.
    if (refused) continue;
    // A third party's frame is never loaded.
    if (type === 'frame' && !own) continue;
    // A third party's answer to a POST cannot be asked about, but one that failed has put nothing into the page.
    if (!own && method !== 'GET' && (error !== undefined || (status ?? 0) >= 400)) continue;
    if ((method !== 'GET' && method !== 'HEAD') || type === 'socket' || status === undefined || status >= 500)
      return undefined;
    // Chromium reports the answer to a HEAD as cut off.
    const isCutOff = error !== undefined && method !== 'HEAD';
    if (status < 400 && (isCutOff || !validator)) return undefined;
    dependencies.set(`${url} ${validator?.etag ?? validator?.lastModified ?? validator?.hash}`, {
      url,
      status,
      ...validator,
    });
  }
  return [...dependencies.values()];
}

function isEmpty({ cookies, origins }: Session): boolean {
  return (
    cookies.length === 0 && origins.every((saved) => saved.localStorage.length === 0 && !saved.sessionStorage?.length)
  );
}

function fingerprintOf(job: Job): string {
  const options = [readingOptionsOf(job), job.userAgent, job.timeoutMs, job.trustOrigins, job.allowRequests];
  // The bundles hold the code that reads a page. What judges it changes with the package's version.
  const code = [inPageScript(), readFileSync(PARSER_BUNDLE), readFileSync(PACKAGE_FILE)].map(hashOf);
  if (job.files?.includes('pdf')) code.push(hashOf(readFileSync(READER_BUNDLE)));
  // Links are stored by the origin that was crawled.
  const plain = hashOf(JSON.stringify([options, code, job.publicUrl && job.seeds]));
  // The fingerprint is stored, so a password must not be cheap to guess from it.
  const hasSecrets = Object.keys(job.credentials).length > 0 || isSignedIn(job);
  return hasSecrets
    ? pbkdf2Sync(
        JSON.stringify([job.credentials, job.seedTokens, job.session, job.login]),
        plain,
        100_000,
        32,
        'sha256',
      ).toString('base64url')
    : plain;
}
