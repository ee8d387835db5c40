import type { DocumentSummary } from '../model/document.ts';
import type { Evidence } from '../model/evidence.ts';

/** Two pages are merged often enough. Three that turn into one text look like a maintenance page. */
const SUSPICIOUS_TEXTS = 3;

/** The pages that used to differ and now all show one page's text, with that page. */
export function collapsedPages(
  evidence: ReadonlyMap<string, Evidence>,
  held: ReadonlyMap<string, DocumentSummary>,
): Set<string> {
  const textsOfSite = new Map<string, Set<string>>();
  for (const { site, textHash } of held.values()) {
    textsOfSite.set(site, (textsOfSite.get(site) ?? new Set<string>()).add(textHash));
  }

  const textsOf = (group: string[]): Set<string> => new Set(group.flatMap((id) => held.get(id)?.textHash ?? []));

  function isWholeSite(group: string[]): boolean {
    const texts = textsOf(group);
    return [...new Set(group.flatMap((id) => held.get(id)?.site ?? []))].some((site) => {
      const all = textsOfSite.get(site);
      return all?.size === texts.size && [...texts].every((text) => all.has(text));
    });
  }

  function hasCollapsed(group: string[]): boolean {
    const { size } = textsOf(group);
    return size >= SUSPICIOUS_TEXTS || (size > 1 && isWholeSite(group));
  }

  // A permanent redirect is the site's stated will, unless nothing else is left of the site.
  const byAnyRedirect = groupsThatReadAlike(evidence, true).filter(
    (group) => textsOf(group).size >= SUSPICIOUS_TEXTS && isWholeSite(group),
  );
  return new Set([...groupsThatReadAlike(evidence, false).filter(hasCollapsed), ...byAnyRedirect].flat());
}

/** Each page with its duplicates and the redirects to it. */
function groupsThatReadAlike(evidence: ReadonlyMap<string, Evidence>, withPermanent: boolean): string[][] {
  const groups = new Map<string, string[]>();
  for (const [id, found] of evidence) {
    if (found.kind === 'redirect' && found.permanent && !withPermanent) continue;
    const shown = pageShownInstead(found, evidence);
    if (shown === undefined) continue;
    const group = groups.get(shown) ?? [shown];
    group.push(id);
    groups.set(shown, group);
  }
  return [...groups.values()];
}

function pageShownInstead(found: Evidence, evidence: ReadonlyMap<string, Evidence>): string | undefined {
  if (found.kind === 'duplicate') return found.of;
  if (found.kind !== 'redirect') return undefined;
  const end = evidence.get(found.to);
  if (end?.kind === 'duplicate') return end.of;
  // A maintenance page is often marked noindex, which makes it absent.
  return end?.kind === 'read' || end?.kind === 'absent' ? found.to : undefined;
}
