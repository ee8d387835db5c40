import { pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { CacheEntry, Dependency } from '../../model/cache-entry.ts';
import { isTransient } from '../../model/fault.ts';
import { isSignedIn, type Job } from '../../model/job.ts';
import type { Session } from '../../model/session.ts';
import type { Resource, Visit } from '../../model/visit.ts';
import type { SitePages } from '../../store/site-pages.ts';
import type { Naming } from '../../url/naming.ts';
import { urlKey } from '../../url/normalize.ts';
import { inPageScript } from '../../visit/browser/in-page-script.ts';
import { hashOf, sourceHash, validatorOf } from '../../visit/validator.ts';
import type { LoadResult } from '../page-loader.ts';
import { PARSER_BUNDLE } from '../parsers.ts';
import { readingOptionsOf } from '../reading-options.ts';

/** A page can also change with the date, which no response shows. */
const LIFETIME_MS = 7 * 24 * 3_600_000;
const PACKAGE_FILE = new URL('../../../package.json', import.meta.url);

/** Writes down what a reading depended on, and brings the reading back in a later run. */
export class PageCache {
  readonly fingerprint: string;
  readonly #pages: SitePages;
  readonly #naming: Naming;

  constructor(job: Job, pages: SitePages, naming: Naming) {
    this.fingerprint = fingerprintOf(job);
    this.#pages = pages;
    this.#naming = naming;
  }

  /** The read with a memo, unless it depended on something that cannot be asked about. */
  note(read: LoadResult, session: Session | undefined): LoadResult {
    const { visit, classifications } = read;
    const [{ outcome, links, text }] = classifications;
    if (visit.kind !== 'loaded' || visit.source === undefined || visit.hops.length > 0 || visit.usedWorker) return read;
    const dependencies = dependenciesOf([...(visit.boot?.fetchedBefore ?? []), ...visit.resources]);
    if (!text || text.faults?.some(isTransient) || !dependencies) return read;

    const validator = { ...validatorOf(visit.headers), hash: answerHash(visit.source, visit.headers) };
    const leftNoState = visit.path === 'plain' || (visit.session !== undefined && isEmpty(visit.session));
    const expiresAt = Date.now() + LIFETIME_MS;
    return {
      ...read,
      cached: {
        fingerprint: this.fingerprint,
        expiresAt,
        validator,
        dependencies,
        leftNoState,
        stateHash: stateHashOf(session),
        outcome,
        links,
        text,
      },
    };
  }

  get(url: string): CacheEntry | undefined {
    const cached = this.#pages.cached(this.#naming.siteOf(url), this.#naming.publicKey(urlKey(url)));
    return cached?.fingerprint === this.fingerprint && Date.now() < cached.expiresAt ? cached : undefined;
  }

  /** The read that the memo stands for. `answer` is that to the conditional request. */
  restore(cached: CacheEntry, answer: Visit): LoadResult | undefined {
    const { url, hops, durationMs } = answer;
    const reading = this.#pages.reading(this.#naming.siteOf(url), this.#naming.publicKey(urlKey(url)));
    const { outcome, links, text } = cached;
    const visit: Visit = { url, hops, durationMs, path: 'revalidated', kind: 'answered', status: 304, headers: {} };
    return (
      reading && { visit, extraction: undefined, classifications: [{ url, outcome, links, text, reading }], cached }
    );
  }
}

/** Whether the answer to a conditional request is the document that the memo was made from. */
export function isSameDocument({ validator, outcome }: CacheEntry, answer: Visit): boolean {
  if (answer.hops.length > 0) return false;
  // A header can add or lift `noindex`, or lead elsewhere, while the file stays the same.
  if (answer.kind === 'answered')
    return (
      answer.status === 304 &&
      (answer.headers['x-robots-tag'] ?? answer.headers.refresh) === undefined &&
      outcome.kind === 'indexed'
    );
  return answer.kind === 'loaded' && answerHash(answer.source ?? '', answer.headers) === validator.hash;
}

/** Of what scripts can read. Ids and times are left out, since they differ in every run. */
export function stateHashOf(session: Session | undefined): string {
  const items = [
    ...(session?.cookies.filter(({ httpOnly }) => !httpOnly) ?? []),
    ...(session?.origins.flatMap((saved) => [...saved.localStorage, ...(saved.sessionStorage ?? [])]) ?? []),
  ];
  const described = items.map(({ name, value }) => `${name}=${value.replace(/[\w-]{16,}|\d{8,}/g, '')}`);
  return hashOf(JSON.stringify(described.sort()));
}

function answerHash(source: string, headers: Record<string, string>): string {
  return `${sourceHash(source)} ${headers['x-robots-tag'] ?? ''} ${headers.refresh ?? ''}`;
}

function dependenciesOf(resources: Resource[]): Dependency[] | undefined {
  const dependencies = new Map<string, Dependency>();
  for (const { url, method, type, own, status, error, validator, refused } of resources) {
    // It will get the same stand-in next time, and must not be sent to find that out.
    if (refused) continue;
    // A third party's frame is never loaded.
    if (type === 'frame' && !own) continue;
    if (method !== 'GET' || type === 'socket' || status === undefined || status >= 500) return undefined;
    if (status < 400 && (error !== undefined || !validator)) return undefined;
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
  // The two bundles hold the code that reads a page. What judges it changes with the package's version.
  const code = [inPageScript(), readFileSync(PARSER_BUNDLE), readFileSync(PACKAGE_FILE)].map(hashOf);
  // Links are stored by the origin that was crawled.
  const plain = hashOf(JSON.stringify([options, code, job.publicUrl && job.seeds]));
  // The fingerprint is stored, so a password must not be cheap to guess from it.
  const hasSecrets = Object.keys(job.credentials).length > 0 || isSignedIn(job);
  return hasSecrets
    ? pbkdf2Sync(JSON.stringify([job.credentials, job.seedTokens]), plain, 100_000, 32, 'sha256').toString('base64url')
    : plain;
}
