import type { LoadedPage } from '../../model/visit.ts';
import type { LoadResult } from '../page-loader.ts';
import { type AuditSampler, isReliable, MIN_MATCHES, readAlike } from './audit-sampler.ts';
import type { PageCode } from './page-code.ts';
import { RouteExaminer, type RouteResult } from './route-examiner.ts';

/** A leftover or a difference is the app's usual way once this many routes with it have read as their full loads. */
const MIN_CONFIRMATIONS = 3;
/** Scripts that name more pages than this, or most pages, hold a table of routes and not special cases. */
const MAX_NAMED_PAGES = 20;
const MAX_BOOTS = 200;
/** The last name of a path in a string. */
const NAMED_PAGE = /\/([\w%.~-]+)\/?["'`]/g;

/** One app with a router, client-rendered or hydrated, and what full loads have shown about moving through it. */
export class App {
  readonly audit: AuditSampler;
  readonly examiner: RouteExaminer;
  /** The first page that was loaded with it. */
  readonly home: string;
  /** The full loads whose tabs may show further routes. */
  boots: string[] = [];
  readonly #templateId: string;
  readonly #scripts: Set<string>;
  readonly #confirmations = new Map<string, number>();
  readonly #provenFamilies = new Set<string>();
  readonly #audits = new Set<Promise<unknown>>();
  readonly #pages = { asked: 0, named: 0 };
  #names: Promise<Set<string | undefined>> | undefined;
  readonly #fetchScripts: (signal: AbortSignal) => Promise<string[]>;

  constructor(
    { address, resources }: LoadedPage,
    { templateId, inlineScripts }: PageCode,
    fetchScripts: (signal: AbortSignal) => Promise<string[]>,
    audit: AuditSampler,
  ) {
    this.home = address;
    this.examiner = new RouteExaminer(inlineScripts);
    this.#templateId = templateId;
    this.#scripts = new Set(resources.map(({ url }) => url));
    this.#fetchScripts = fetchScripts;
    this.audit = audit;
  }

  /** Whether a page starts this app: most of its scripts are those of the first page. The others are its own chunks. */
  isStartedBy({ templateId, scripts, modules }: PageCode): boolean {
    const named = [...scripts, ...modules];
    return templateId === this.#templateId || 2 * named.filter((url) => this.#scripts.has(url)).length > named.length;
  }

  /** A script may treat a page that it names specially, and only while it boots. */
  async needsFullLoad(url: string, signal: AbortSignal): Promise<boolean> {
    this.#names ??= this.#fetchScripts(signal).then(
      (scripts) => new Set(scripts.flatMap((script) => Array.from(script.matchAll(NAMED_PAGE), ([, name]) => name))),
    );
    const isNamed = (await this.#names).has(segmentsOf(url).at(-1));
    const pages = this.#pages;
    pages.asked += 1;
    if (isNamed) pages.named += 1;
    return isNamed && pages.named <= Math.min(MAX_NAMED_PAGES, MIN_MATCHES + (pages.asked - pages.named));
  }

  noteFullLoad(full: LoadResult): void {
    this.examiner.noteFullLoad(full);
    const boot = bootOf(full);
    if (boot) this.boots = [...this.boots, boot].slice(-MAX_BOOTS);
  }

  /** Whether the only doubt about a route is leftovers that no audit has met. A detour by the home route may clear it. */
  mayShowLayout({ isUnsound, leftovers, differences }: RouteResult): boolean {
    const doubts = this.#unconfirmed(leftovers);
    if (isUnsound || !this.audit.isProven || this.#unconfirmed(differences).length > 0) return false;
    return doubts.length > 0 && doubts.every((feature) => !this.#confirmations.has(feature));
  }

  /** Returns the route if it can be trusted. Else it returns a full load, and audits the route against that. */
  async settle(route: RouteResult, load: () => Promise<LoadResult>): Promise<LoadResult> {
    const { read, isUnsound } = route;
    // The first route of each family is audited, since a family is usually one component.
    const family = familyOf(read.visit.url);
    const isTrusted = (): boolean =>
      this.audit.isProven && this.#provenFamilies.has(family) && !this.#isDoubtful(route);
    // Audits that are under way may prove the shortcut, so this route waits for them.
    const maxAudits = (): number => (this.audit.isProven && !this.#isDoubtful(route) ? 1 : MIN_MATCHES);
    while (!isUnsound && !this.audit.isRevoked && !isTrusted() && this.#audits.size >= maxAudits())
      await Promise.race(this.#audits);
    if (isTrusted() && this.audit.admits(read.visit.url)) {
      this.examiner.noteLinks(read);
      return read;
    }

    const isDoubtful = this.#isDoubtful(route);
    // The full load is about to add its own links, which the route must have unless they were known before.
    const knownLinks = new Set(this.examiner.knownLinks);
    const audit = load().then((full) => {
      this.#compare(route, isDoubtful, full, knownLinks);
      return full;
    });
    const ended: Promise<unknown> = audit.catch(() => {}).then(() => this.#audits.delete(ended));
    this.#audits.add(ended);
    return audit;
  }

  #isDoubtful({ isUnsound, leftovers, differences }: RouteResult): boolean {
    return isUnsound || this.#unconfirmed([...leftovers, ...differences]).length > 0;
  }

  #unconfirmed(features: string[]): string[] {
    return features.filter((feature) => (this.#confirmations.get(feature) ?? 0) < MIN_CONFIRMATIONS);
  }

  #compare(
    { read, leftovers, differences }: RouteResult,
    wasDoubtful: boolean,
    full: LoadResult,
    knownLinks: Set<string>,
  ): void {
    if (!isReliable(full)) return;
    const doubts = this.#unconfirmed([...leftovers, ...differences]);
    if (readAlike(read, full, knownLinks)) {
      for (const feature of doubts) this.#confirmations.set(feature, (this.#confirmations.get(feature) ?? 0) + 1);
      this.#provenFamilies.add(familyOf(read.visit.url));
      this.audit.recordMatch();
      return;
    }
    for (const feature of doubts) this.#confirmations.set(feature, Number.NEGATIVE_INFINITY);
    this.boots = this.boots.filter((boot) => boot !== bootOf(read));
    // A mismatch that the examiner foresaw does not end the shortcut, unless no route has ever matched its full load.
    if (!wasDoubtful || !this.audit.isProven) this.audit.revoke(read.visit.url);
  }
}

function bootOf({ visit }: LoadResult): string | undefined {
  return visit.kind === 'loaded' ? visit.boot?.id : undefined;
}

function segmentsOf(url: string): string[] {
  const { pathname, hash } = new URL(url);
  return (hash === '' ? pathname : hash.replace(/^#!?|\?.*/gs, '')).split('/').filter(Boolean);
}

/** The first segment of the route and its depth: `/docs/a/b` and `/docs/c/d` are of one family. */
function familyOf(url: string): string {
  const segments = segmentsOf(url);
  return `${segments.length > 1 ? segments[0]?.replace(/\d+/g, '') : ''} ${segments.length} ${new URL(url).search !== ''}`;
}
