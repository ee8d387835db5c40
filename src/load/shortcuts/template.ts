import { BROWSER_ONLY } from '../../extract/raw/active-elements.ts';
import type { MarksByKind, StaticContent, TemplateCode } from '../../extract/raw/static-content.ts';
import type { ScriptReport } from '../../model/questions.ts';
import type { LoadedPage, Visit } from '../../model/visit.ts';
import { isSandboxed } from '../../visit/answer.ts';
import { htmlEncoding } from '../../visit/plain/decode-html.ts';
import type { LoadResult, PageLoader } from '../page-loader.ts';
import type { SharedTemplate } from '../parser-tasks.ts';
import type { Parsers } from '../parsers.ts';
import { type AuditSampler, isReliable, readAlike } from './audit-sampler.ts';
import { SeenAnswers } from './seen-answers.ts';

/** The template is given up once the pages that read differently outnumber those that read alike by more than this. */
const SPARE_MISMATCHES = 5;
/** A page that asks for scripts or data of its own counts as this many mismatches, since an app's pages all do. */
const OWN_REQUESTS_COST = 3;
/** What only a browser can compose. */
const BEYOND_THE_PARSER = /shadowrootmode|<frameset/i;

export interface TemplateTools {
  loader: PageLoader;
  parsers: Parsers;
}

/** What all pages of a template have in common, as its first page showed it. */
export interface TemplateSource {
  id: string;
  requests: Pick<LoadedPage, 'resources' | 'withheld'>;
  /** Fetches the text of its scripts and style sheets. There is none if one of them cannot be had. */
  fetchCode: (signal: AbortSignal) => Promise<TemplateCode | undefined>;
}

/** A page's raw HTML as it read under one version of the questions. */
export type RawReading = StaticContent & { version: number };

/** `stale`: more has been learned since the page was read, so it has to be read again. */
export type Assessment = 'known' | 'stale' | 'new' | 'suspect';

/** Server-rendered pages with the same scripts and styles, and what full loads have shown about reading them raw. */
export class Template {
  readonly audit: AuditSampler;
  readonly #marks: MarksByKind = new Map();
  readonly #answers = new SeenAnswers();
  /** Kinds of element, answers and other traits from pages that read the same both ways. */
  readonly #known = new Set<string>();
  /** Traits that were new in a page whose raw HTML read differently from its full load. */
  readonly #suspect = new Set([BROWSER_ONLY]);
  #balance = SPARE_MISMATCHES;
  /** These come with the first full load that is learned from, which shows the styles that scripts add. */
  #shared: Promise<SharedTemplate> | undefined;
  #styles: string[] | undefined;
  readonly #source: TemplateSource;
  readonly #tools: TemplateTools;

  constructor(source: TemplateSource, audit: AuditSampler, tools: TemplateTools) {
    this.#source = source;
    this.audit = audit;
    this.#tools = tools;
  }

  /** Whether a parser reads this answer as a browser does. */
  static canParse({ source = '', headers }: LoadedPage): boolean {
    return (
      !BEYOND_THE_PARSER.test(source) && !isSandboxed(headers) && isPlainUtf8(source, headers['content-type'] ?? '')
    );
  }

  get canRead(): boolean {
    return this.#shared !== undefined;
  }

  /** The page's raw HTML, read by what is known so far. There is none before the first full load, or past a limit. */
  async readRaw({ source = '', address }: LoadedPage): Promise<RawReading | undefined> {
    const template = await this.#shared?.catch(() => undefined);
    if (!template) return undefined;
    let version = 0;
    const task = () => {
      ({ version } = this.#answers);
      return { html: source, url: address, template, marks: this.#marks, questions: this.#answers.questions };
    };
    const content = await this.#tools.parsers.run('readAsTemplate', task).catch(() => undefined);
    return content && { ...content, version };
  }

  assess(raw: RawReading | undefined): Assessment {
    if (!raw) return this.canRead ? 'suspect' : 'new';
    const traits = this.#traitsOf(raw);
    if (traits.some((trait) => this.#suspect.has(trait))) return 'suspect';
    if (raw.version !== this.#answers.version) return 'stale';
    if (traits.some((trait) => !this.#known.has(trait)) || !this.#answers.coversRanges(raw.answers)) return 'new';
    return [...raw.kinds].every(([kind, marks]) => this.#marks.get(kind) === marks) ? 'known' : 'stale';
  }

  /** Classifies a plain visit, and gives it the requests that a full load would have made, so that it is revalidated by them. */
  accept(visit: Visit & LoadedPage, raw: StaticContent): LoadResult {
    return this.#tools.loader.classify({ ...visit, ...this.#source.requests }, raw.extraction);
  }

  /** Compares a full load with the raw reading of the page's plain answer. `earlier` is one that was made already. */
  async learn(
    full: LoadResult,
    answer: LoadedPage,
    earlier: RawReading | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { visit } = full;
    if (visit.kind !== 'loaded' || !visit.snapshot || !visit.scripts || !isReliable(full)) return;
    const isUnusual = this.#isUnusual(visit, visit.scripts);
    if (isUnusual && this.#known.size === 0) return this.#countMismatch(visit.url, OWN_REQUESTS_COST);
    if (!isUnusual) this.#answers.addQuestions(visit.scripts.questions);

    // Code that cannot be fetched or followed costs the shortcut, not the crawl.
    const hasMarks = await this.#learnMarks(visit, visit.scripts, signal).catch(() => false);
    if (!hasMarks || this.#answers.isOverfull) return this.audit.revoke(visit.url);
    const raw = earlier && this.#isCurrent(earlier) ? earlier : await this.readRaw(answer);
    if (!raw) return;

    const fresh = this.#traitsOf(raw).filter((trait) => !this.#known.has(trait));
    if (!isUnusual && readAlike(full, this.accept({ ...visit, routes: [] }, raw))) {
      for (const [kind, marks] of raw.kinds) this.#marks.set(kind, marks);
      for (const trait of fresh) this.#known.add(trait);
      this.#answers.addAnswers(raw.answers);
      this.#balance += 1;
      this.audit.recordMatch();
    } else if (fresh.length === 0 && this.#answers.coversRanges(raw.answers)) {
      this.audit.revoke(visit.url);
    } else {
      if (this.#known.size > 0) for (const trait of fresh) this.#suspect.add(trait);
      this.#countMismatch(visit.url, 1);
    }
  }

  /** Whether the page's scripts did what the parser cannot follow, or more than on the template's first page. */
  #isUnusual({ usedWorker, resources }: LoadedPage, { isIncomplete, styles }: ScriptReport): boolean {
    const usual = this.#source.requests.resources;
    const asksForMore = usedWorker === true || resources.some(({ url }) => !usual.some((other) => other.url === url));
    return isIncomplete || asksForMore || styles.some((sheet) => this.#styles?.includes(sheet) === false);
  }

  async #learnMarks({ snapshot }: LoadedPage, { styles }: ScriptReport, signal: AbortSignal): Promise<boolean> {
    this.#styles ??= styles;
    const template = await (this.#shared ??= this.#share(styles, signal));
    const observed = await this.#tools.parsers.run('observe', { template, rendered: JSON.stringify(snapshot?.root) });
    for (const [kind, marks] of observed) {
      if (marks === undefined) this.#suspect.add(kind);
      else if (!this.#known.has(kind)) this.#marks.set(kind, marks);
    }
    return true;
  }

  async #share(inlineStyles: string[], signal: AbortSignal): Promise<SharedTemplate> {
    const code = await this.#source.fetchCode(signal);
    if (!code) throw new Error('a script or style sheet is not served to a plain request');
    const json = JSON.stringify({ ...code, styles: [...code.styles, ...inlineStyles] });
    const shared = { id: this.#source.id, code: new SharedArrayBuffer(Buffer.byteLength(json)) };
    Buffer.from(shared.code).write(json);
    return shared;
  }

  #isCurrent({ version, kinds }: RawReading): boolean {
    const hasOldMarks = [...kinds].some(([kind, marks]) => (this.#marks.get(kind) ?? marks) !== marks);
    return version === this.#answers.version && !hasOldMarks;
  }

  #traitsOf({ kinds, traits, answers }: StaticContent): string[] {
    return [...kinds.keys(), ...traits, ...this.#answers.traitsOf(answers)];
  }

  #countMismatch(url: string, cost: number): void {
    this.#balance -= cost;
    if (this.#balance < 0) this.audit.revoke(url);
  }
}

/** A browser guesses a charset in its own way, encodes links in the page's charset, and parses XHTML as XML. */
function isPlainUtf8(source: string, contentType: string): boolean {
  if (!/^text\/html/i.test(contentType)) return false;
  return htmlEncoding(Buffer.from(source.slice(0, 1024)), contentType) === 'UTF-8' || !/\P{ASCII}/u.test(source);
}
