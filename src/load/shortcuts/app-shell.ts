import type { Extraction } from '../../extract/extractor.ts';
import { isNamed } from '../../extract/raw/script-hooks.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { sourceHash } from '../../visit/validator.ts';
import type { LoadResult } from '../page-loader.ts';
import { type AuditSampler, isReliable, MIN_MATCHES, readAlike } from './audit-sampler.ts';

/** A text that stays from route to route counts as layout once this many full loads have shown it too. */
const MIN_CONFIRMATIONS = 3;
/** Scripts that name more pages than this hold a table of routes, not special cases. */
const MAX_NAMED_PAGES = 20;
const MAX_REMEMBERED = { texts: 200_000, boots: 200 };

/** The strings in the app's scripts. */
type Names = (signal: AbortSignal) => Promise<ReadonlySet<string>>;

/** The features that routes are compared by: head fields, blocks of text and links. */
interface RouteFeatures {
  head: Set<string>;
  body: Set<string>;
  /** The tags and classes of hidden elements. A rule that an earlier route brought may be what hides them. */
  hidden: Set<string>;
}

/** A route as the running app showed it. */
export interface RouteResult {
  read: LoadResult;
  /** The previous route may have left something in it, so it needs a full load. */
  isDoubtful: boolean;
  /** Features that it shares with the previous route, lacks as that one did, or hides, and that are not known as layout. */
  unexplained: string[];
  /** Those features are the only doubt, which passes if the app removes them on the way to another route. */
  mayBeLayout: boolean;
}

/** One client-rendered app, whose every address answers with the same HTML, and what it does between routes. */
export class AppShell {
  readonly hash: string;
  readonly audit: AuditSampler;
  staleBoots: string[] = [];
  /** The first page that was loaded with it. */
  home = '';
  /** The features of every page that was loaded in full. */
  #constant: Set<string> | undefined;
  /** How many of the full loads had each feature. */
  readonly #counts = new Map<string, number>();
  #fullLoads = 0;
  /** The features of most full loads. */
  #usual: string[] = [];
  /** Features that the app has been seen to remove when the route changed. */
  readonly #cleanedUp = new Set<string>();
  readonly #confirmations = new Map<string, number>();
  readonly #lastShown = new Map<string, RouteFeatures>();
  readonly #provenFamilies = new Set<string>();
  readonly #audits = new Set<Promise<unknown>>();
  #namedPages = 0;
  #shortestText = Number.POSITIVE_INFINITY;
  /** The shell without its scripts, which may spell out what any route sets. */
  readonly #markup: string;
  readonly #names: Names;

  constructor(source: string, names: Names, audit: AuditSampler) {
    this.hash = sourceHash(source);
    this.#markup = source.replace(/<script\b.*?(<\/script|$)/gis, '');
    this.#names = names;
    this.audit = audit;
  }

  /** A script may treat a page that it names specially, and only while it boots. */
  async needsFullLoad(url: string, signal: AbortSignal): Promise<boolean> {
    return isNamed(url, await this.#names(signal)) && this.#namedPages++ < MAX_NAMED_PAGES;
  }

  noteFullLoad({ visit, extraction, classifications: [{ text }] }: LoadResult): void {
    if (visit.kind !== 'loaded' || !extraction) return;
    this.home ||= visit.url;
    this.#shortestText = Math.min(this.#shortestText, text?.length ?? Number.POSITIVE_INFINITY);
    const features = featuresOf(extraction, visit.snapshot?.root);
    const shown = [...features.head, ...features.body];
    const all = new Set([...shown, ...features.hidden]);
    this.#fullLoads += 1;
    if (this.#counts.size < MAX_REMEMBERED.texts)
      for (const feature of shown) this.#counts.set(feature, (this.#counts.get(feature) ?? 0) + 1);
    this.#usual = [...new Set([...this.#usual, ...shown])].filter(
      (feature) => 2 * (this.#counts.get(feature) ?? 0) > Math.max(2, this.#fullLoads),
    );
    this.#constant = new Set([...(this.#constant ?? all)].filter((feature) => all.has(feature)));
    if (visit.boot) this.#show(visit.boot.id, features);
  }

  /** Looks for what a sample would miss: a title that was not set, a view that did not change, a widget left behind. */
  examine(read: LoadResult): RouteResult {
    const { visit, extraction, classifications } = read;
    if (visit.kind !== 'loaded' || !visit.boot || !extraction)
      return { read, isDoubtful: true, unexplained: [], mayBeLayout: false };
    const now = featuresOf(extraction, visit.snapshot?.root);
    const before = this.#lastShown.get(visit.boot.id);
    this.#show(visit.boot.id, now);

    const gone = [...(before?.body ?? [])].filter((feature) => !now.body.has(feature));
    const isUnchanged = gone.length === 0 && now.body.size === before?.body.size;
    const stayed = (part: keyof RouteFeatures): string[] =>
      [...now[part]].filter((feature) => before?.[part].has(feature) && !this.#constant?.has(feature));
    const hasOldHead = stayed('head').some((feature) => !declares(this.#markup, feature));
    const lacks = (features: RouteFeatures | undefined, feature: string): boolean =>
      !features?.head.has(feature) && !features?.body.has(feature);
    const unexplained = [
      ...stayed('body').filter((feature) => !this.#cleanedUp.has(feature)),
      ...this.#usual
        .filter((feature) => lacks(before, feature) && lacks(now, feature))
        .map((feature) => `without ${feature}`),
      ...[...now.hidden].filter((feature) => !this.#constant?.has(feature)),
    ].filter((feature) => (this.#confirmations.get(feature) ?? 0) < MIN_CONFIRMATIONS);
    if (this.#cleanedUp.size < MAX_REMEMBERED.texts) for (const feature of gone) this.#cleanedUp.add(feature);

    const [{ redirect, text }] = classifications;
    // An error view would remove the page's document. In any language, it says less than the pages do.
    const seemsMissing = !text || text.seemsMissing === true || 2 * text.length < this.#shortestText;
    const wentWrong = !isReliable(read) || visit.errors.length > 0 || redirect !== undefined || seemsMissing;
    const isUnsound = !before || wentWrong || isUnchanged || hasOldHead;
    const mayBeLayout =
      !isUnsound && unexplained.length > 0 && unexplained.every((feature) => !this.#confirmations.has(feature));
    return { read, isDoubtful: isUnsound || unexplained.length > 0, unexplained, mayBeLayout };
  }

  /** Returns the route if it can be trusted. Else it returns a full load, and audits the route against that. */
  async settle(route: RouteResult, load: () => Promise<LoadResult>): Promise<LoadResult> {
    // The first route of each family is audited, since a family is usually one component.
    const family = familyOf(route.read.visit.url);
    const isProven = (): boolean => this.audit.isProven && this.#provenFamilies.has(family);
    // Audits that are under way may prove the shortcut, so this route waits for them.
    while (!route.isDoubtful && !isProven() && this.#audits.size >= (this.audit.isProven ? 1 : MIN_MATCHES)) {
      await Promise.race(this.#audits);
    }
    if (!route.isDoubtful && isProven() && this.audit.admits(route.read.visit.url)) return route.read;

    const audit = load().then((full) => {
      this.#compare(route, full);
      return full;
    });
    const ended: Promise<unknown> = audit.catch(() => {}).then(() => this.#audits.delete(ended));
    this.#audits.add(ended);
    return audit;
  }

  #compare({ read, isDoubtful, unexplained }: RouteResult, full: LoadResult): void {
    if (!isReliable(full)) return;
    if (readAlike(read, full)) {
      for (const feature of unexplained) this.#confirmations.set(feature, (this.#confirmations.get(feature) ?? 0) + 1);
      this.#provenFamilies.add(familyOf(read.visit.url));
      this.audit.recordMatch();
      return;
    }
    for (const feature of unexplained) this.#confirmations.set(feature, Number.NEGATIVE_INFINITY);
    const boot = read.visit.kind === 'loaded' ? read.visit.boot?.id : undefined;
    if (boot) this.staleBoots = [...this.staleBoots, boot].slice(-MAX_REMEMBERED.boots);
    // A mismatch that `examine` foresaw does not end the shortcut, unless no route has ever matched its full load.
    if (!isDoubtful || !this.audit.isProven) this.audit.revoke(read.visit.url);
  }

  #show(boot: string, features: RouteFeatures): void {
    this.#lastShown.delete(boot);
    this.#lastShown.set(boot, features);
    const [oldest] = this.#lastShown.keys();
    if (oldest !== undefined && this.#lastShown.size > MAX_REMEMBERED.boots) this.#lastShown.delete(oldest);
  }
}

/** Whether the shell's own HTML gives a head field this value, so that a full load starts with it too. */
function declares(markup: string, feature: string): boolean {
  const [, name, value = ''] = /^(\S+) (.*)/s.exec(feature) ?? [];
  if (name === 'title') return /<title[^>]*>([^<]*)/i.exec(markup)?.[1]?.trim() === value;
  if (name === 'lang') return /<html[^>]*\slang=["']?([\w-]+)/i.exec(markup)?.[1]?.startsWith(value) === true;
  return markup.match(/<(meta|link)\b[^>]*/gi)?.some((tag) => tag.includes(value)) === true;
}

function addHidden({ tag, attrs, marks, children }: SnapshotElement, found: Set<string>): Set<string> {
  if (marks & Mark.hidden) return found.add(`hidden ${tag} ${attrs.class ?? ''}`);
  for (const child of children) if (typeof child !== 'string') addHidden(child, found);
  return found;
}

function featuresOf({ reading, links }: Extraction, root: SnapshotElement | undefined): RouteFeatures {
  const { title, description, lang, canonical, refresh, facets, robots, blocks, scraped } = reading;
  const fields = [
    ...Object.entries({ title, description, lang, canonical, refresh, ...facets }),
    ...Object.entries(scraped?.fields ?? {}).map(([name, value]) => [name, JSON.stringify(value)]),
    ...robots.map((value) => ['robots', value]),
  ];
  return {
    head: new Set(fields.flatMap(([name, value]) => (value ? [`${name} ${value}`] : []))),
    body: new Set([...blocks.map(({ text }) => text), ...links.map(({ url }) => url)]),
    hidden: root ? addHidden(root, new Set()) : new Set(),
  };
}

/** The first segment of the route and its depth: `/docs/a/b` and `/docs/c/d` are of one family. */
function familyOf(url: string): string {
  const { pathname, search, hash } = new URL(url);
  const segments = (hash === '' ? pathname : hash.replace(/^#!?|\?.*/gs, '')).split('/').filter(Boolean);
  return `${segments.length > 1 ? segments[0]?.replace(/\d+/g, '') : ''} ${segments.length} ${search !== ''}`;
}
