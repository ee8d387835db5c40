import { type Alternate, namesTranslation } from '../model/language.ts';
import { LIMITS } from '../model/limits.ts';
import type { PageContent } from '../model/page-content.ts';
import type { SnapshotElement } from '../model/snapshot.ts';
import { parseHttpUrl, requestUrl } from '../url/normalize.ts';
import { hasToken, isFrame, textOf, tidy } from './tree.ts';

export type Metadata = Pick<
  PageContent,
  'title' | 'description' | 'lang' | 'canonical' | 'facets' | 'robots' | 'refresh'
>;

const FACET = /^docsearch:([\w-]{1,40})$/;
const MAX_LENGTH = { title: 1000, description: 2000, facet: 200 };

/** The tags of the head, wherever a framework has put them. Those of frames and drawings are not the page's. */
export function readMetadata(root: SnapshotElement): Metadata {
  const named = new Map<string, string>();
  const lang = cut(root.attrs.lang || root.attrs['xml:lang'], 35);
  const metadata: Metadata = { title: '', description: '', lang, facets: {}, robots: [] };
  let title: string | undefined;

  function visit(element: SnapshotElement): void {
    const { tag, attrs } = element;
    if (tag === 'title') title ??= textOf(element);
    else if (tag === 'link' && hasToken(attrs.rel, 'canonical') && attrs.href !== undefined)
      metadata.canonical ??= attrs.href;
    else if (tag === 'meta') readMeta(attrs);
    else if (tag !== 'svg' && !isFrame(element))
      for (const child of element.children) if (typeof child !== 'string') visit(child);
  }

  function readMeta({ name, property, content = '', 'http-equiv': equivalent }: Record<string, string>): void {
    const label = (name ?? property ?? '').trim().toLowerCase();
    const facet = FACET.exec(label)?.[1];
    if (facet !== undefined && facet !== '__proto__') metadata.facets[facet] = cut(content, MAX_LENGTH.facet);
    else if (label === 'robots' || label === 'render-crawl') metadata.robots.push(content.toLowerCase());
    else if (equivalent?.toLowerCase() === 'refresh') metadata.refresh ??= content;
    // The last one counts: apps add their own after the one in their shell.
    else if (content.trim() !== '') named.set(label, content);
  }

  visit(root);
  metadata.title = cut(title, MAX_LENGTH.title);
  metadata.description = cut(named.get('description') ?? named.get('og:description'), MAX_LENGTH.description);
  return metadata;
}

/** What the head says of languages, besides the page's own `lang`. */
export function readLanguageTags(root: SnapshotElement): { alternates: Alternate[]; contentLanguage?: string } {
  const alternates: Alternate[] = [];
  let contentLanguage: string | undefined;

  function visit(element: SnapshotElement): void {
    const { tag, attrs } = element;
    if (tag === 'link' && namesTranslation(attrs) && alternates.length <= LIMITS.linksPerPage) {
      const url = parseHttpUrl(attrs.href ?? '');
      if (url) alternates.push({ url: requestUrl(url), hreflang: attrs.hreflang ?? '' });
    } else if (tag === 'meta' && hasToken(attrs['http-equiv'], 'content-language')) contentLanguage ??= attrs.content;
    else if (tag !== 'svg' && !isFrame(element))
      for (const child of element.children) if (typeof child !== 'string') visit(child);
  }

  visit(root);
  return { alternates, contentLanguage };
}

function cut(text: string | undefined, length: number): string {
  return tidy(tidy(text ?? '').slice(0, length));
}
