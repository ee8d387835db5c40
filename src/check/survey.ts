import { readLinks } from '../extract/links.ts';
import { readLanguageTags, readMetadata } from '../extract/metadata.ts';
import { find } from '../extract/tree.ts';
import type { NotedLink } from '../model/inspection.ts';
import { LIMITS } from '../model/limits.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { originOf } from '../model/url-parts.ts';
import { alternatesInHeader } from '../url/link-header.ts';
import { mapOrigin } from '../url/map-origin.ts';
import { isHashRoute, parseHttpUrl, requestUrl } from '../url/normalize.ts';
import { linksOutOfReach } from './out-of-reach.ts';

export interface Survey {
  title: string;
  links: NotedLink[];
  /** All that a fragment can name. */
  anchors: string[];
}

/** What a check needs of a snapshot. Unlike a crawl, it cares for downloads and fragments. */
export function survey(
  snapshot: Snapshot,
  routes: string[],
  mapOrigins: Record<string, string>,
  linkHeader?: string,
): Survey {
  const anchors = new Set<string>();
  const links = new Map<string, { fragments: Set<string>; isDownload?: boolean; isOutOfReach: boolean }>();
  const outOfReach = linksOutOfReach(snapshot.root);
  const followed = new Map(readLinks(snapshot).map((link) => [mapOrigin(link.url, mapOrigins), link]));

  function note(href: string, attrs: Record<string, string>, isOutOfReach = false): void {
    const parsed = parseHttpUrl(mapOrigin(href, mapOrigins));
    if (!parsed || links.size >= LIMITS.linksPerPage) return;
    const [url, fragment] = splitFragment(parsed);
    const link = links.get(url) ?? { fragments: new Set(), isOutOfReach };
    links.set(url, link);
    link.isOutOfReach &&= isOutOfReach;
    if (attrs.download !== undefined && !hasActionMark(attrs)) link.isDownload = true;
    // A link that poses as a control leaves its fragment to a script.
    if (fragment !== '' && attrs.role !== 'button' && attrs.role !== 'tab') link.fragments.add(fragment);
  }

  find(snapshot.root, (element) => {
    const { tag, attrs } = element;
    if (attrs.id) anchors.add(attrs.id);
    if (tag === 'a' && attrs.name) anchors.add(attrs.name);
    if ((tag === 'a' || tag === 'area') && attrs.href !== undefined) note(attrs.href, attrs, outOfReach.has(element));
    return false;
  });
  for (const route of routes) note(route, {});
  // A staging site names its translations by their addresses in production, where new pages do not exist yet.
  for (const { url } of [
    ...readLanguageTags(snapshot.root).alternates,
    ...alternatesInHeader(linkHeader, snapshot.url),
  ])
    if (originOf(mapOrigin(url, mapOrigins)) === originOf(snapshot.url)) note(url, {});

  return {
    title: readMetadata(snapshot.root).title,
    links: [...links].map(([url, { fragments, isDownload, isOutOfReach }]) => ({
      url,
      fragments: [...fragments],
      isDownload,
      isOutOfReach: isOutOfReach || undefined,
      isAction: followed.get(url)?.isAction || undefined,
    })),
    anchors: [...anchors],
  };
}

function hasActionMark(attrs: Record<string, string>): boolean {
  return Object.keys(attrs).some((name) => /^data-.*(method|confirm)$/.test(name));
}

/** A hash route may have a fragment of its own: `#/guide#setup`. */
function splitFragment({ href, hash }: URL): [url: string, fragment: string] {
  const at = isHashRoute(hash) ? hash.indexOf('#', 1) : 0;
  const fragment = at < 0 ? '' : hash.slice(at + 1);
  return [requestUrl(at > 0 ? href.slice(0, at - hash.length) : href), fragment];
}
