import type { Digests } from '../finalize/finalize.ts';
import type { DocumentDigest } from '../model/page-digests.ts';
import type { PageRecord, TextFacts } from '../model/page-record.ts';
import type { Readings } from '../store/readings.ts';

/** What each page's reading has made: in an earlier round of this run, or else when it was last published. */
export class RunDigests implements Digests {
  /** Each visit brings new facts, so a page that is read again has no entry. */
  readonly #byText = new WeakMap<TextFacts, DocumentDigest>();
  readonly #published = new WeakSet<DocumentDigest>();
  readonly #pages: ReadonlyMap<string, PageRecord>;
  readonly #readings: Readings;

  constructor(pages: ReadonlyMap<string, PageRecord>, readings: Readings) {
    this.#pages = pages;
    this.#readings = readings;
  }

  get(key: string): DocumentDigest | undefined {
    const known = this.#known(key);
    if (known) return known;
    const published = this.#readings.publishedDigest(key);
    if (published) this.#published.add(published);
    return published;
  }

  set(key: string, digest: DocumentDigest): void {
    const text = this.#pages.get(key)?.text;
    if (text) this.#byText.set(text, digest);
  }

  /** The digest of a page whose document this run has composed anew. */
  composed(key: string): DocumentDigest | undefined {
    const known = this.#known(key);
    return known && this.#published.has(known) ? undefined : known;
  }

  #known(key: string): DocumentDigest | undefined {
    const text = this.#pages.get(key)?.text;
    return text && this.#byText.get(text);
  }
}
