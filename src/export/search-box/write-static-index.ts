import { gunzipSync } from 'node:zlib';
import type { PagefindIndex } from 'pagefind';
import { RenderCrawlError } from '../../model/errors.ts';
import { groupBy } from '../../model/group-by.ts';
import { primaryLanguage } from '../../model/language.ts';
import { afterOrigin, originOf } from '../../model/url-parts.ts';
import { listEditions } from '../../query/fold.ts';
import type { StaticPage, StaticSummary } from '../../query/static-index.ts';
import { sha256 } from '../../runtime/sha256.ts';
import type { PublishedStore } from '../../store/published-store.ts';
import type { BoxFolder } from './box-folder.ts';
import { loadPagefind } from './load-pagefind.ts';
import { pagefindHtml } from './pagefind-html.ts';

/** Pagefind's own dialogs, and its copies of the pages. */
const UNUSED = /^fragment\/|^pagefind-(?:.*ui|highlight)\./;

export interface StaticExport {
  store: PublishedStore;
  site: string;
  folder: BoxFolder;
  signal: AbortSignal;
  say: (message: string) => void;
}

/** Writes a site's pages in their current versions, and Pagefind's index of them. Returns how many they are. */
export async function writeStaticIndex({ store, site, folder, signal, say }: StaticExport): Promise<number> {
  const summaries = store.summaries([site]).filter(({ id }) => !store.hints.get(id).edition?.age);
  // Without its origin, an address also holds on a preview, and where the crawl was of a local build.
  const isOneOrigin = new Set(summaries.map(({ url }) => originOf(url))).size === 1;
  const addressOf = (url: string): string =>
    isOneOrigin && !afterOrigin(url).startsWith('//') ? afterOrigin(url) : url;

  function pageOf(id: string): StaticPage & { lang: string } {
    const {
      url = '',
      title = '',
      description = '',
      lang = '',
      content = '',
      sections = [],
      secondary,
    } = store.document(id) ?? {};
    const hints = store.hints.get(id);
    const editions = hints.edition && listEditions(store.hints.editionsOf(hints.edition.group));
    const text = { title, description, content, sections, secondary };
    return {
      url: addressOf(url),
      site: '',
      lang,
      ...text,
      hints,
      editions: editions?.map((each) => ({ ...each, url: addressOf(each.url) })),
    };
  }

  const pagefind = await loadPagefind(say);
  try {
    const { index, errors } = await pagefind.createIndex({ forceLanguage: stemmerFor(store.languages(site)) });
    if (!index) throw pagefindError(errors);
    for (const { id } of summaries) {
      signal.throwIfAborted();
      const page = pageOf(id);
      // Pagefind names a page by a hash of what it is given, so a browser's cache never holds a stale file.
      const url = `/${id}/${sha256(JSON.stringify(page))}`;
      const added = await index.addHTMLFile({ url, content: pagefindHtml(page) });
      if (added.errors.length > 0) throw pagefindError(added.errors);
    }

    const summary: StaticSummary = { size: summaries.length, synonyms: store.hints.synonyms(site), special: {} };
    for (const { path, content } of await filesOf(index)) {
      const pagefindId = /^fragment\/(.*)\.pf_fragment$/.exec(path)?.[1];
      if (!UNUSED.test(path)) folder.write(`pagefind/${path}`, content);
      if (pagefindId === undefined) continue;
      const page = pageOf(/"url":"\/(\w+)/.exec(gunzipSync(content).toString())?.[1] ?? '');
      const { edition, repeatsOthers, boost } = page.hints;
      if (edition || repeatsOthers || boost)
        summary.special[pagefindId] = { lang: page.lang, hints: { edition, repeatsOthers, boost } };
      folder.write(`pages/${pagefindId}.json`, JSON.stringify(page));
    }
    folder.write('index.json', JSON.stringify(summary));
    return summaries.length;
  } finally {
    await pagefind.close();
  }
}

/** In the order of their paths, so that an export of the same pages writes the same bytes. */
async function filesOf(index: PagefindIndex): Promise<{ path: string; content: Uint8Array }[]> {
  const { files, errors } = await index.getFiles();
  if (errors.length > 0) throw pagefindError(errors);
  return files
    .map(({ path, content }) => ({ path: path.replaceAll('\\', '/'), content }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** All languages share one index, which stems words as the commonest does. Pagefind is not to split any words again. */
function stemmerFor(languages: string[]): string {
  const [[commonest = ''] = []] = groupBy(languages.map(primaryLanguage), String).sort((a, b) => b.length - a.length);
  return /^[a-z]{2,3}$/.test(commonest) && !['ja', 'ko', 'th', 'zh'].includes(commonest) ? commonest : 'en';
}

function pagefindError(errors: string[]): RenderCrawlError {
  return new RenderCrawlError('index', `Pagefind failed to make the index: ${errors.join(' ')}`);
}
