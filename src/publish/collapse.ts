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

  function hasCollapsed(group: string[]): boolean {
    const pages = group.flatMap((id) => held.get(id) ?? []);
    const texts = new Set(pages.map((page) => page.textHash));
    const isWholeSite = ({ site }: DocumentSummary): boolean => {
      const all = textsOfSite.get(site);
      return all?.size === texts.size && [...texts].every((text) => all.has(text));
    };
    return texts.size >= SUSPICIOUS_TEXTS || (texts.size > 1 && pages.some(isWholeSite));
  }

  return new Set(groupsThatReadAlike(evidence).filter(hasCollapsed).flat());
}

/** Each page with its duplicates and temporary redirects. A permanent redirect is the site's stated will. */
function groupsThatReadAlike(evidence: ReadonlyMap<string, Evidence>): string[][] {
  const groups = new Map<string, string[]>();
  for (const [id, found] of evidence) {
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
  if (found.kind !== 'redirect' || found.permanent) return undefined;
  const end = evidence.get(found.to);
  if (end?.kind === 'duplicate') return end.of;
  // A maintenance page is often marked noindex, which makes it absent.
  return end?.kind === 'read' || end?.kind === 'absent' ? found.to : undefined;
}
