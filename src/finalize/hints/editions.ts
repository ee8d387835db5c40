import { groupBy } from '../../model/group-by.ts';
import { primaryLanguage } from '../../model/language.ts';
import type { Edition } from '../../model/search-hints.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { type PlacedPage, placePages, STABLE, sharedPathOf, UNRELEASED, versionStepOf } from './edition-paths.ts';
import type { HintedPage } from './page.ts';
import { overlap } from './sentences.ts';

/** Two versions of a page share at least this much of their sentences. */
const MIN_OVERLAP = 0.3;
const GROUP_ID_CHARS = 16;

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

type Pair = [PlacedPage, PlacedPage];

/** By key, the edition of each page of one site that has other versions or translations. */
export function findEditions(site: HintedPage[], nameOf: (key: string) => string): Map<string, Edition> {
  const pages = placePages(site);
  const languages = languagesByRank(pages);
  const editions = new Map<string, Edition>();
  for (const group of connect([...pairsByPath(pages), ...pairsByHreflang(pages), ...pairsByCanonical(pages)])) {
    const versions = versionsByAge(group);
    const ageOf = (page: PlacedPage): number => versions.indexOf(versionOf(page));
    const [standIn] = group.sort(
      (a, b) =>
        ageOf(a) - ageOf(b) ||
        languages.indexOf(a.lang) - languages.indexOf(b.lang) ||
        a.key.length - b.key.length ||
        (a.key < b.key ? -1 : 1),
    );
    const id = sha256(nameOf(standIn?.key ?? '')).slice(0, GROUP_ID_CHARS);
    for (const page of group) {
      editions.set(page.key, { group: id, version: versionOf(page), age: ageOf(page), isDefault: page === standIn });
    }
  }
  return editions;
}

/** Pages at one address, but for language and version. A number in a path proves nothing unless the texts agree. */
function* pairsByPath(pages: PlacedPage[]): Iterable<Pair> {
  for (const samePath of groupBy(pages, sharedPathOf)) {
    for (const translations of groupBy(samePath, versionOf)) {
      if (new Set(translations.map(({ lang }) => lang)).size > 1) yield* chain(translations);
    }
    for (const versions of groupBy(samePath, ({ lang }) => lang)) {
      // `/users/1/` and `/2024/` are no releases, though `/15/` is one beside `/current/`.
      const hasStable = versions.some((page) => STABLE.test(versionOf(page)));
      const isRelease = (page: PlacedPage): boolean =>
        hasStable || page.version !== undefined || !/^\d+$/.test(versionOf(page));
      const ordered = versions.filter(isRelease).sort((a, b) => byNumber(versionOf(a), versionOf(b)));
      yield* chain(ordered).filter(([a, b]) => statesOtherVersion(a, b) || readAlike(a, b));
    }
  }
}

/** Where two pages in one language name the same translations, the tags are a template's and say nothing. */
function pairsByHreflang(pages: PlacedPage[]): Pair[] {
  const tagged = pages.filter(({ firstAlternate }) => firstAlternate !== undefined);
  const sets = groupBy(tagged, ({ key, firstAlternate = key }) => (key < firstAlternate ? key : firstAlternate));
  return sets.filter((set) => new Set(set.map(({ lang }) => lang)).size === set.length).flatMap(chain);
}

/** Many sites name their home page as every page's canonical, so the address or the text has to bear it out. */
function pairsByCanonical(pages: PlacedPage[]): Pair[] {
  const byKey = new Map(pages.map((page) => [page.key, page]));
  const claims = pages.flatMap((page): Pair[] => {
    const target = byKey.get(page.canonical ?? '');
    return target && target !== page ? [[page, target]] : [];
  });
  return groupBy(claims, ([, { key }]) => key).flatMap((onOneTarget) => {
    const isTemplate = new Set(onOneTarget.map(([page]) => sharedPathOf(page))).size > 2;
    return onOneTarget.filter(([a, b]) => sharedPathOf(a) === sharedPathOf(b) || (!isTemplate && readAlike(a, b)));
  });
}

function statesOtherVersion(a: PlacedPage, b: PlacedPage): boolean {
  return a.version !== undefined && b.version !== undefined && a.version !== b.version;
}

function readAlike(a: PlacedPage, b: PlacedPage): boolean {
  return overlap(a.sentences, b.sentences) >= MIN_OVERLAP;
}

function versionOf(page: PlacedPage): string {
  return page.version ?? versionStepOf(page) ?? '';
}

/** The one that others name as canonical, then one without a folder or in a stable one, then the highest release. */
function versionsByAge(group: PlacedPage[]): string[] {
  const canonicals = new Set(group.flatMap(({ key, canonical }) => (canonical === key ? [] : canonical)));
  function standing(page: PlacedPage): number {
    const step = versionStepOf(page);
    if (canonicals.has(page.key)) return 0;
    if (step === undefined) return 1;
    if (STABLE.test(step)) return /latest/i.test(step) ? 3 : 2;
    return UNRELEASED.test(step) ? 5 : 4;
  }
  const ordered = group.toSorted((a, b) => standing(a) - standing(b) || byNumber(versionOf(b), versionOf(a)));
  return [...new Set(ordered.map(versionOf))];
}

/** A site's main language needs no mention in its addresses. Failing that, it has the most pages, or is English. */
function languagesByRank(pages: PlacedPage[]): string[] {
  const unnamed = (all: PlacedPage[]): number => all.filter(({ namesLanguage }) => !namesLanguage).length;
  const languages = groupBy(pages, ({ lang }) => lang).map((all) => {
    const lang = all[0]?.lang ?? '';
    return { lang, unnamed: unnamed(all), size: all.length + (primaryLanguage(lang) === 'en' ? 0.5 : 0) };
  });
  languages.sort((a, b) => b.unnamed - a.unnamed || b.size - a.size || byNumber(a.lang, b.lang));
  return languages.map(({ lang }) => lang);
}

function chain(pages: PlacedPage[]): Pair[] {
  return pages.flatMap((page, at): Pair[] => {
    const next = pages[at + 1];
    return next ? [[page, next]] : [];
  });
}

/** The connected components. */
function connect(pairs: Pair[]): PlacedPage[][] {
  const groups = new Map<PlacedPage, PlacedPage[]>();
  for (const pair of pairs) {
    const [smaller = [], larger = []] = pair
      .map((page) => groups.get(page) ?? [page])
      .sort((a, b) => a.length - b.length);
    if (smaller === larger) continue;
    for (const page of smaller) larger.push(page);
    for (const page of [...smaller, ...pair]) groups.set(page, larger);
  }
  return [...new Set(groups.values())];
}
