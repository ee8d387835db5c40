import type { Extraction } from '../../extract/extractor.ts';
import { isNamed } from '../../extract/raw/script-hooks.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { sourceHash } from '../../visit/validator.ts';
import type { LoadResult } from '../page-loader.ts';
import { type AuditSampler, isSound, PROOFS, readAlike } from './audit-sampler.ts';

/** Full loads that must bear out a text which stays from route to route, before it counts as layout. */
const REFUTATIONS = 3;
/** Scripts that name more pages than this hold a table of routes, not special cases. */
const MAX_NAMED_PAGES = 20;
const MAX_REMEMBERED = { texts: 200_000, boots: 200 };

/** The strings in the app's scripts. */
type Names = (signal: AbortSignal) => Promise<ReadonlySet<string>>;

/** What a route shows, piece by piece. */
interface Pieces {
  head: Set<string>;
  body: Set<string>;
  /** The tags and classes of hidden elements. A rule that an earlier route brought may be what hides them. */
  hidden: Set<string>;
}

/** A route as the running app showed it. */
export interface ShownRoute {
  read: LoadResult;
  /** Whether it may owe something to the route before it. */
  isDoubtful: boolean;
  /** What it shares with that route, lacks as that did, or hides, and nothing explains. */
  unexplained: string[];
  /** That is all the doubt there is, and it may pass if the app is seen to take those pieces away. */
  mayBeLayout: boolean;
}

/** One client-rendered app, whose every address answers with the same HTML, and what it does between routes. */
export class Shell {
  readonly hash: string;
  readonly audit: AuditSampler;
  staleBoots: string[] = [];
  /** The first page that was loaded with it. */
  home = '';
  /** On every page that was loaded in full. */
  #constant: Set<string> | undefined;
  /** On how many of the full loads each piece was. */
  readonly #counts = new Map<string, number>();
  #fullLoads = 0;
  /** On most of them. */
  #usual: string[] = [];
  /** Has gone from the page when the route changed, so the app cleans it up. */
  readonly #cleanedUp = new Set<string>();
  readonly #refuted = new Map<string, number>();
  readonly #lastShown = new Map<string, Pieces>();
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
    const pieces = piecesOf(extraction, visit.snapshot?.root);
    const shown = [...pieces.head, ...pieces.body];
    const all = new Set([...shown, ...pieces.hidden]);
    this.#fullLoads += 1;
    if (this.#counts.size < MAX_REMEMBERED.texts)
      for (const piece of shown) this.#counts.set(piece, (this.#counts.get(piece) ?? 0) + 1);
    this.#usual = [...new Set([...this.#usual, ...shown])].filter(
      (piece) => 2 * (this.#counts.get(piece) ?? 0) > Math.max(2, this.#fullLoads),
    );
    this.#constant = new Set([...(this.#constant ?? all)].filter((piece) => all.has(piece)));
    if (visit.boot) this.#show(visit.boot.id, pieces);
  }

  /** Looks for what a sample would miss: a title that was not set, a view that did not change, a widget left behind. */
  examine(read: LoadResult): ShownRoute {
    const { visit, extraction, classifications } = read;
    if (visit.kind !== 'loaded' || !visit.boot || !extraction)
      return { read, isDoubtful: true, unexplained: [], mayBeLayout: false };
    const now = piecesOf(extraction, visit.snapshot?.root);
    const before = this.#lastShown.get(visit.boot.id);
    this.#show(visit.boot.id, now);

    const gone = [...(before?.body ?? [])].filter((piece) => !now.body.has(piece));
    const isUnchanged = gone.length === 0 && now.body.size === before?.body.size;
    const stayed = (part: keyof Pieces): string[] =>
      [...now[part]].filter((piece) => before?.[part].has(piece) && !this.#constant?.has(piece));
    const hasOldHead = stayed('head').some((piece) => !declares(this.#markup, piece));
    const lacks = (pieces: Pieces | undefined, piece: string): boolean =>
      !pieces?.head.has(piece) && !pieces?.body.has(piece);
    const unexplained = [
      ...stayed('body').filter((piece) => !this.#cleanedUp.has(piece)),
      ...this.#usual.filter((piece) => lacks(before, piece) && lacks(now, piece)).map((piece) => `without ${piece}`),
      ...[...now.hidden].filter((piece) => !this.#constant?.has(piece)),
    ].filter((piece) => (this.#refuted.get(piece) ?? 0) < REFUTATIONS);
    if (this.#cleanedUp.size < MAX_REMEMBERED.texts) for (const piece of gone) this.#cleanedUp.add(piece);

    const [{ redirect, text }] = classifications;
    // An error view would remove the page's document. In any language, it says less than the pages do.
    const seemsMissing = !text || text.seemsMissing === true || 2 * text.length < this.#shortestText;
    const wentWrong = !isSound(read) || visit.errors.length > 0 || redirect !== undefined || seemsMissing;
    const isUnsound = !before || wentWrong || isUnchanged || hasOldHead;
    const mayBeLayout = !isUnsound && unexplained.length > 0 && unexplained.every((piece) => !this.#refuted.has(piece));
    return { read, isDoubtful: isUnsound || unexplained.length > 0, unexplained, mayBeLayout };
  }

  /** The route if it may stand, and else what `load` gives, which is also its audit. */
  async settle(route: ShownRoute, load: () => Promise<LoadResult>): Promise<LoadResult> {
    // The first route of each family is audited, since a family is usually one component.
    const family = familyOf(route.read.visit.url);
    const isProven = (): boolean => this.audit.isProven && this.#provenFamilies.has(family);
    // Proofs that are under way will do for this route too.
    while (!route.isDoubtful && !isProven() && this.#audits.size >= (this.audit.isProven ? 1 : PROOFS)) {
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

  #compare({ read, isDoubtful, unexplained }: ShownRoute, full: LoadResult): void {
    if (!isSound(full)) return;
    if (readAlike(read, full)) {
      for (const piece of unexplained) this.#refuted.set(piece, (this.#refuted.get(piece) ?? 0) + 1);
      this.#provenFamilies.add(familyOf(read.visit.url));
      this.audit.prove();
      return;
    }
    for (const piece of unexplained) this.#refuted.set(piece, Number.NEGATIVE_INFINITY);
    const boot = read.visit.kind === 'loaded' ? read.visit.boot?.id : undefined;
    if (boot) this.staleBoots = [...this.staleBoots, boot].slice(-MAX_REMEMBERED.boots);
    // A doubt that was justified has done its job, unless the app has never got a route right.
    if (!isDoubtful || !this.audit.isProven) this.audit.revoke(read.visit.url);
  }

  #show(boot: string, pieces: Pieces): void {
    this.#lastShown.delete(boot);
    this.#lastShown.set(boot, pieces);
    const [oldest] = this.#lastShown.keys();
    if (oldest !== undefined && this.#lastShown.size > MAX_REMEMBERED.boots) this.#lastShown.delete(oldest);
  }
}

/** Whether the shell's own HTML gives a head field this value, so that a full load starts with it too. */
function declares(markup: string, piece: string): boolean {
  const [, name, value = ''] = /^(\S+) (.*)/s.exec(piece) ?? [];
  if (name === 'title') return /<title[^>]*>([^<]*)/i.exec(markup)?.[1]?.trim() === value;
  if (name === 'lang') return /<html[^>]*\slang=["']?([\w-]+)/i.exec(markup)?.[1]?.startsWith(value) === true;
  return markup.match(/<(meta|link)\b[^>]*/gi)?.some((tag) => tag.includes(value)) === true;
}

function addHidden({ tag, attrs, marks, children }: SnapshotElement, found: Set<string>): Set<string> {
  if (marks & Mark.hidden) return found.add(`hidden ${tag} ${attrs.class ?? ''}`);
  for (const child of children) if (typeof child !== 'string') addHidden(child, found);
  return found;
}

function piecesOf({ reading, links }: Extraction, root: SnapshotElement | undefined): Pieces {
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
