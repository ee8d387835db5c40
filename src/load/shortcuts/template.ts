import { BROWSER_ONLY } from '../../extract/raw/script-hooks.ts';
import type { MarksByKind, StaticContent, TemplateCode } from '../../extract/raw/static-content.ts';
import type { LoadedPage, Visit } from '../../model/visit.ts';
import { htmlEncoding } from '../../visit/plain/decode-html.ts';
import type { LoadResult, PageLoader } from '../page-loader.ts';
import type { SharedTemplate } from '../parser-thread.ts';
import type { Parsers } from '../parsers.ts';
import { type AuditSampler, isReliable, readAlike } from './audit-sampler.ts';

/** More pages than this may read differently, beyond those that read alike, before the template is given up. */
const SPARE_MISMATCHES = 5;
/** What only a browser can compose. */
const BEYOND_THE_PARSER = /shadowrootmode|<frameset/i;

export interface TemplateTools {
  loader: PageLoader;
  parsers: Parsers;
}

/** What every page of a template asks for. */
export type SharedRequests = Pick<LoadedPage, 'resources' | 'withheld'>;

/** Server-rendered pages with the same scripts and styles, and what full loads have shown about reading them raw. */
export class Template {
  readonly audit: AuditSampler;
  readonly #marks: MarksByKind = new Map();
  /** Kinds of element and script hooks from pages that read the same both ways. */
  readonly #known = new Set<string>();
  /** Kinds and hooks that were new in a page whose raw HTML read differently from its full load. */
  readonly #suspect = new Set([BROWSER_ONLY]);
  #balance = SPARE_MISMATCHES;
  readonly #requests: SharedRequests;
  readonly #shared: SharedTemplate;
  readonly #tools: TemplateTools;

  constructor(id: string, code: TemplateCode, requests: SharedRequests, audit: AuditSampler, tools: TemplateTools) {
    const json = JSON.stringify(code);
    this.#shared = { id, code: new SharedArrayBuffer(Buffer.byteLength(json)) };
    Buffer.from(this.#shared.code).write(json);
    this.#requests = requests;
    this.audit = audit;
    this.#tools = tools;
  }

  /** The page's raw HTML, read with the marks that are known so far. */
  async readRaw({ source = '', address, headers }: LoadedPage): Promise<StaticContent | undefined> {
    if (BEYOND_THE_PARSER.test(source) || !isPlainUtf8(source, headers['content-type'] ?? '')) return undefined;
    return this.#tools.parsers.run('readAsTemplate', {
      html: source,
      url: address,
      template: this.#shared,
      marks: this.#marks,
    });
  }

  /** `stale`: nothing in the page is new any more, but it was read before all its marks were known. */
  assess({ kinds, hooks }: StaticContent): 'known' | 'stale' | 'new' | 'suspect' {
    const traits = [...kinds.keys(), ...hooks];
    if (traits.some((trait) => this.#suspect.has(trait))) return 'suspect';
    if (traits.some((trait) => !this.#known.has(trait))) return 'new';
    return [...kinds].every(([kind, marks]) => this.#marks.get(kind) === marks) ? 'known' : 'stale';
  }

  /** Classifies a plain visit, and gives it the requests that a full load would have made, so that it is revalidated by them. */
  accept(visit: Visit & LoadedPage, raw: StaticContent): LoadResult {
    return this.#tools.loader.classify({ ...visit, ...this.#requests }, raw.extraction);
  }

  /** Compares a full load with the raw reading of the page's plain answer. `earlier` is one that was made already. */
  async learn(full: LoadResult, answer: LoadedPage, earlier?: StaticContent): Promise<void> {
    // A style sheet that the parser cannot follow costs the shortcut, not the crawl.
    await this.#learn(full, answer, earlier).catch(() => this.audit.revoke(full.visit.url));
  }

  async #learn(full: LoadResult, answer: LoadedPage, earlier: StaticContent | undefined): Promise<void> {
    const { visit } = full;
    if (visit.kind !== 'loaded' || !visit.snapshot || !isReliable(full)) return;
    const observed = await this.#tools.parsers.run('observe', {
      template: this.#shared,
      rendered: JSON.stringify(visit.snapshot.root),
    });
    for (const [kind, marks] of observed) {
      if (marks === undefined) this.#suspect.add(kind);
      else if (!this.#known.has(kind)) this.#marks.set(kind, marks);
    }
    const isCurrent =
      earlier && [...earlier.kinds].every(([kind, marks]) => (this.#marks.get(kind) ?? marks) === marks);
    const raw = isCurrent ? earlier : await this.readRaw(answer);
    if (!raw) return;

    const fresh = [...raw.kinds.keys(), ...raw.hooks].filter((trait) => !this.#known.has(trait));
    // A request that the template's other pages do not make means that this page's scripts treat it specially.
    const asksForMore =
      visit.usedWorker ||
      visit.resources.some(({ url }) => !this.#requests.resources.some((shared) => shared.url === url));
    if (!asksForMore && readAlike(full, this.accept({ ...visit, routes: [] }, raw))) {
      for (const [kind, marks] of raw.kinds) this.#marks.set(kind, marks);
      for (const trait of fresh) this.#known.add(trait);
      this.#balance += 1;
      this.audit.recordMatch();
    } else if (fresh.length === 0 || --this.#balance < 0) {
      this.audit.revoke(visit.url);
    } else if (this.#known.size > 0) {
      for (const trait of fresh) this.#suspect.add(trait);
    }
  }
}

/** A browser guesses a charset in its own way, encodes links in the page's charset, and parses XHTML as XML. */
function isPlainUtf8(source: string, contentType: string): boolean {
  if (!/^text\/html/i.test(contentType)) return false;
  return htmlEncoding(Buffer.from(source.slice(0, 1024)), contentType) === 'UTF-8' || !/\P{ASCII}/u.test(source);
}
