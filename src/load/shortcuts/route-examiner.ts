import type { LoadedPage } from '../../model/visit.ts';
import type { LoadResult } from '../page-loader.ts';
import { arrivalOf, isReliable, targetOf } from './audit-sampler.ts';
import type { PageCode } from './page-code.ts';
import { featuresOf, type RouteFeatures, type ServedPage } from './route-features.ts';

const MAX_REMEMBERED = { texts: 200_000, boots: 200 };
/** The strings of a script, and the keys of its objects. */
const DATA = /"(?:[^"\\]+|\\.)*"|'(?:[^'\\]+|\\.)*'|[{,]\s*[\w$]+:/g;

/** What the server sends for a route's address. */
export interface OwnHtml {
  page: ServedPage;
  code: PageCode;
  /** It is the app's shell, which every address gets, so it does not say what the route should show. */
  isShell: boolean;
}

/** A route as the running app showed it. */
export interface RouteResult {
  read: LoadResult;
  /** It went wrong, or the previous route has left something in it that no audit can excuse. */
  isUnsound: boolean;
  /** Features that it shares with the previous route, lacks as that one did, or hides, and that may be layout. */
  leftovers: string[];
  /** How it differs from its own HTML, as hydration may have made it. */
  differences: string[];
}

/** Looks in every route for what a sample would miss: a title that was not set, a view that stayed, a text that is lost. */
export class RouteExaminer {
  /** The links that the crawl has. Which of them a menu holds depends on the branches that earlier routes have opened. */
  readonly knownLinks: Set<string> = new Set();
  /** The features of every page that was loaded in full. */
  #constant: Set<string> | undefined;
  /** How many of the full loads had each feature. */
  readonly #counts = new Map<string, number>();
  #fullLoads = 0;
  /** The features of most full loads. */
  #usual: string[] = [];
  /** Features that the app has been seen to remove when the route changed. */
  readonly #cleanedUp = new Set<string>();
  readonly #lastShown = new Map<string, RouteFeatures>();
  #shortestText = Number.POSITIVE_INFINITY;
  readonly #bootScripts: Set<string>;

  /** `bootScripts` are the inline scripts of the app's first page, which have run in every tab. */
  constructor(bootScripts: string[]) {
    this.#bootScripts = new Set(bootScripts);
  }

  noteFullLoad(full: LoadResult): void {
    const { visit, extraction } = full;
    if (visit.kind !== 'loaded' || !visit.snapshot || !extraction) return;
    this.#shortestText = Math.min(this.#shortestText, arrivalOf(full).text?.length ?? Number.POSITIVE_INFINITY);
    const features = featuresOf(extraction, visit.snapshot.root);
    const shown = [...features.head, ...features.body];
    const all = new Set([...shown, ...features.hidden]);
    this.#fullLoads += 1;
    if (this.#counts.size < MAX_REMEMBERED.texts)
      for (const feature of shown) this.#counts.set(feature, (this.#counts.get(feature) ?? 0) + 1);
    this.noteLinks(full);
    this.#usual = [...new Set([...this.#usual, ...shown])].filter(
      (feature) => 2 * (this.#counts.get(feature) ?? 0) > Math.max(2, this.#fullLoads),
    );
    this.#constant = new Set([...(this.#constant ?? all)].filter((feature) => all.has(feature)));
    if (visit.boot) this.#show(visit.boot.id, features);
  }

  /** Takes in the links of a page that the crawl is about to follow. */
  noteLinks({ extraction }: LoadResult): void {
    if (this.knownLinks.size >= MAX_REMEMBERED.texts) return;
    for (const { url } of extraction?.links ?? []) this.knownLinks.add(targetOf(url));
  }

  examine(read: LoadResult, html: OwnHtml): RouteResult {
    const { visit, extraction } = read;
    if (visit.kind !== 'loaded' || !visit.boot || !visit.snapshot || !extraction)
      return { read, isUnsound: true, leftovers: [], differences: [] };
    const now = featuresOf(extraction, visit.snapshot.root);
    const before = this.#lastShown.get(visit.boot.id);
    this.#show(visit.boot.id, now);

    const gone = [...(before?.body ?? [])].filter((feature) => !now.body.has(feature));
    const isUnchanged = gone.length === 0 && now.body.size === before?.body.size;
    const stayed = (part: keyof RouteFeatures): string[] =>
      [...now[part]].filter(
        (feature) => before?.[part].has(feature) && !this.#constant?.has(feature) && !html.page.gives(feature),
      );
    const lacks = (features: RouteFeatures | undefined, feature: string): boolean =>
      !features?.head.has(feature) && !features?.body.has(feature);
    const leftovers = [
      ...stayed('body').filter((feature) => !this.#cleanedUp.has(feature)),
      ...this.#usual
        .filter((feature) => html.isShell || this.#constant?.has(feature))
        .filter((feature) => lacks(before, feature) && lacks(now, feature))
        .map((feature) => `without ${feature}`),
      ...[...now.hidden].filter((feature) => !this.#constant?.has(feature)),
    ];
    if (this.#cleanedUp.size < MAX_REMEMBERED.texts) for (const feature of gone) this.#cleanedUp.add(feature);

    const differences = html.isShell
      ? []
      : [
          ...html.page.differencesFrom(visit.snapshot.root, extraction, now),
          ...unrun(html.code, visit, this.#bootScripts),
        ];
    const isUnsound = !before || this.#wentWrong(read, html) || isUnchanged || stayed('head').length > 0;
    const matters = (feature: string): boolean => !this.knownLinks.has(feature.replace(/^without /, ''));
    return { read, isUnsound, leftovers: leftovers.filter(matters), differences: differences.filter(matters) };
  }

  #wentWrong(read: LoadResult, { isShell }: OwnHtml): boolean {
    const { visit } = read;
    const { text } = arrivalOf(read);
    // An error view would remove the page's document. In any language, it says less than the pages do.
    const seemsMissing = !text || text.seemsMissing === true || (isShell && 2 * text.length < this.#shortestText);
    return seemsMissing || !isReliable(read) || (visit.kind === 'loaded' && visit.errors.length > 0);
  }

  #show(boot: string, features: RouteFeatures): void {
    this.#lastShown.delete(boot);
    this.#lastShown.set(boot, features);
    const [oldest] = this.#lastShown.keys();
    if (oldest !== undefined && this.#lastShown.size > MAX_REMEMBERED.boots) this.#lastShown.delete(oldest);
  }
}

/** Names the code of a page's HTML that a full load would have run, and the app has not. */
function unrun(
  { scripts, styles, inlineScripts }: PageCode,
  { boot, resources }: LoadedPage,
  haveRun: Set<string>,
): string[] {
  const loaded = new Set([...(boot?.fetchedBefore ?? []), ...resources].map(({ url }) => url));
  // Frameworks put each page's data into a script, so one is known by its other words.
  const words = inlineScripts
    .filter((script) => !haveRun.has(script))
    .flatMap((script) => script.replace(DATA, '').match(/[a-z_$][\w$]*/gi) ?? []);
  return [
    ...[...scripts, ...styles].filter((url) => !loaded.has(url)).map((url) => `without loading ${url}`),
    ...[...new Set(words)].map((word) => `without running ${word}`),
  ];
}
