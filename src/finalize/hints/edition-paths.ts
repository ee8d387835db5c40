// Reads which parts of a page's address name its language and its version, and so what its other editions share.
import { primaryLanguage } from '../../model/language.ts';
import type { HintedPage } from './page.ts';

export interface PlacedPage extends HintedPage {
  /** The steps of its address, less those that name its language. */
  steps: string[];
  namesLanguage: boolean;
  /** The position of the step that names its version, or -1. */
  versionAt: number;
}

/** What sites call the folder of the release that most visitors want, and of one that is still to come. */
export const STABLE = /^(?:stable|latest|current|lts)$/i;
export const UNRELEASED = /^(?:next|dev|devel|main|master|nightly|canary|beta|unstable)$|\d-?(?:alpha|beta|rc)/i;
const NUMBERED = /^(?:v|version-|release-)?\d+(?:\.(?:\d+|x))*(?:-?(?:alpha|beta|rc)[.\d]*)?$/i;

/** The pages of one site. */
export function placePages(pages: HintedPage[]): PlacedPage[] {
  const placed = pages.map((page) => {
    const all = stepsOf(page.key);
    const steps = all.filter((step) => !namesLanguage(step, page.lang));
    return { ...page, steps, namesLanguage: steps.length < all.length };
  });
  const folders = versionFolders(placed);
  return placed.map((page) => {
    const folder = folders.get(page.version);
    // The last step names the page itself, as in `/releases/2.0`.
    const isFolder = (at: number): boolean => at === 0 || at < page.steps.length - 1;
    const isVersion = (step: string, at: number): boolean =>
      folder === undefined
        ? isFolder(at) && [NUMBERED, STABLE, UNRELEASED].some((form) => form.test(step))
        : step === folder;
    return { ...page, versionAt: page.steps.findIndex(isVersion) };
  });
}

export function versionStepOf({ steps, versionAt }: PlacedPage): string | undefined {
  return steps[versionAt];
}

/** The address as all editions of the page have it. */
export function sharedPathOf({ steps, versionAt }: PlacedPage): string {
  return steps.filter((_, at) => at !== versionAt).join('/');
}

/** Folders, the file's name and each of its extensions, the steps of a hash route, and the query's parameters. */
function stepsOf(key: string): string[] {
  const { pathname, hash, search } = new URL(key);
  const [, folders = pathname, file = ''] = /^(.*\/)([^/]*)\.x?html?$/i.exec(pathname) ?? [];
  const names = file.split('.').filter((name) => name !== 'index');
  const path = [...folders.split('/'), ...names, ...hash.replace(/^#!?/, '').split('/')];
  return [...path, ...search.slice(1).split('&')].filter(Boolean);
}

/** As `de`, `de-AT` and `lang=de` do for a German page. */
function namesLanguage(step: string, lang: string): boolean {
  const [, tag] = /^(?:\w+=)?([a-z]{2,3}(?:[-_](?:[a-z]{2}|hans|hant|latn|cyrl|\d{3})){0,2})$/i.exec(step) ?? [];
  return tag !== undefined && primaryLanguage(tag) === primaryLanguage(lang);
}

/** For each version that pages state, its folder: the first step that all its pages have and no other version's has. */
function versionFolders(pages: Pick<PlacedPage, 'version' | 'steps'>[]): Map<string | undefined, string> {
  const common = new Map<string, string[]>();
  const versionsByStep = new Map<string, Set<string>>();
  for (const { version, steps } of pages) {
    if (version === undefined) continue;
    common.set(
      version,
      (common.get(version) ?? steps).filter((step) => steps.includes(step)),
    );
    for (const step of steps) versionsByStep.set(step, (versionsByStep.get(step) ?? new Set()).add(version));
  }
  if (common.size < 2) return new Map();
  const isOwn = (step: string): boolean => versionsByStep.get(step)?.size === 1;
  return new Map(
    [...common].flatMap(([version, steps]) =>
      steps
        .filter(isOwn)
        .slice(0, 1)
        .map((step) => [version, step]),
    ),
  );
}
