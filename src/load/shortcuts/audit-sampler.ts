import { isDeepStrictEqual } from 'node:util';
import { countPictures } from '../../extract/article/markup.ts';
import type { Article } from '../../model/article.ts';
import { isTransient } from '../../model/fault.ts';
import type { Classification } from '../classify.ts';
import type { LoadResult } from '../page-loader.ts';

/** Pages that must read the same both ways before a shortcut is taken. */
export const MIN_MATCHES = 3;
/** The gap between audits starts here and doubles with each that passes. */
const FIRST_GAP = 10;

/** Decides which pages of one shortcut are audited by a full load, and revokes the shortcut on a mismatch. */
export class AuditSampler {
  isRevoked = false;
  #matches = 0;
  #gap = FIRST_GAP;
  #sinceAudit = 0;
  readonly #produced: string[] = [];
  readonly #longestGap: number;
  readonly #onRevoke: (urls: string[], mismatch: string) => void;

  constructor(longestGap: number, onRevoke: (urls: string[], mismatch: string) => void) {
    this.#longestGap = longestGap;
    this.#onRevoke = onRevoke;
  }

  get isProven(): boolean {
    return this.#matches >= MIN_MATCHES && !this.isRevoked;
  }

  recordMatch(): void {
    this.#matches += 1;
  }

  /** Whether the shortcut's result is used for this page. If not, the page is audited. */
  admits(url: string): boolean {
    if (!this.isProven) return false;
    if (++this.#sinceAudit < this.#gap) {
      this.#produced.push(url);
      return true;
    }
    this.#sinceAudit = 0;
    this.#gap = Math.min(this.#longestGap, 2 * this.#gap);
    return false;
  }

  /** One mismatch ends the shortcut, and all that it produced is read again. */
  revoke(mismatch: string): void {
    this.isRevoked = true;
    if (this.#produced.length > 0) this.#onRevoke(this.#produced.splice(0), mismatch);
  }
}

/** Whether two loads would make the same document and lead to the same pages, apart from the `knownLinks`. */
export function readAlike(a: LoadResult, b: LoadResult, knownLinks: ReadonlySet<string> = new Set()): boolean {
  const [first, second] = [a, b].map(({ classifications }) =>
    classifications.map((each) => essenceOf(each, knownLinks)),
  );
  return isDeepStrictEqual(first, second);
}

/** A full load that went wrong says nothing about a shortcut. */
export function isReliable(load: LoadResult): boolean {
  const { outcome, text } = arrivalOf(load);
  return load.visit.kind === 'loaded' && outcome.kind !== 'failed' && !text?.faults?.some(isTransient);
}

/** What a load says about the address where it ended. */
export function arrivalOf({ classifications: [asked, arrived] }: LoadResult): Classification {
  return arrived ?? asked;
}

/** A host may add a last slash to every address. Links that a router makes from the address then have it, and its HTML's do not. */
export function targetOf(url: string): string {
  return url.replace(/\/(?=[?#]|$)/, '');
}

function essenceOf(classification: Classification | undefined, knownLinks: ReadonlySet<string>): unknown {
  const { outcome, redirect, reading, links = [] } = classification ?? {};
  const linked = links.flatMap(({ url, isAction }) =>
    knownLinks.has(targetOf(url)) ? [] : `${targetOf(url)} ${isAction}`,
  );
  // A script that wraps a table or adds a class moves a block to another place, and changes nothing that it says.
  const blocks = reading?.blocks.map((block) => ({ ...block, place: undefined }));
  const read = reading && { ...reading, blocks, showsOtherThanText: false, article: substanceOf(reading.article) };
  return { outcome, redirect, links: new Set(linked), reading: read };
}

/** Its text and links are compared already. The ids and classes that scripts add are not worth a full load. */
function substanceOf({ html, selected }: Article): unknown {
  return { pictures: countPictures(html), selected };
}
