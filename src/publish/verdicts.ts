import type { DocumentSummary } from '../model/document.ts';
import type { Evidence } from '../model/evidence.ts';
import { collapsedPages } from './collapse.ts';

/** What becomes of a page's document, if the target holds one. */
export type Verdict =
  | { action: 'publish'; document: DocumentSummary }
  | { action: 'remove'; reason: string }
  | { action: 'keep'; reason: string }
  /** Not this run's to judge. */
  | { action: 'ignore' };

const COLLAPSED = 'pages that used to differ now read alike; --force-prune accepts that';
const SEEMS_BROKEN = 'lost most of its text and seems broken; --force-prune accepts that';
const LOST_TEXT = 'lost most of its text while a request of its own failed';

/** One verdict for each page that there is evidence of. Where two rules apply, keeping wins. */
export function judgeSeenPages(
  { evidence, forcePrune }: { evidence: ReadonlyMap<string, Evidence>; forcePrune: boolean },
  held: ReadonlyMap<string, DocumentSummary>,
): Map<string, Verdict> {
  const collapsed = forcePrune ? new Set<string>() : collapsedPages(evidence, held);

  function judge(id: string, found: Evidence): Verdict {
    if (collapsed.has(id)) return keep(COLLAPSED);
    switch (found.kind) {
      case 'read':
        return keepIfLossy(id, found) ?? { action: 'publish', document: found.document };
      case 'duplicate':
        return giveWay(id, found.of, 'a duplicate of');
      case 'redirect':
        return judgeRedirect(id, found.to, found.permanent);
      case 'absent':
        return remove(found.reason);
      case 'unread':
        return keep(found.reason);
      case 'outside':
        return { action: 'ignore' };
    }
  }

  function judgeRedirect(id: string, to: string, permanent: boolean): Verdict {
    const end = evidence.get(to);
    if (end?.kind === 'absent') return remove(`redirects to a page that is not indexed (${end.reason})`);
    if (end?.kind === 'outside')
      return permanent ? remove('moved out of the scope') : keep('redirects out of the scope for now');
    return giveWay(id, end?.kind === 'duplicate' ? end.of : to, 'redirects to');
  }

  /** A page leaves only when the one that stands in for it is in the index. */
  function giveWay(id: string, to: string, relation: string): Verdict {
    const found = evidence.get(to);
    if (found?.kind !== 'read' || judge(to, found).action !== 'publish')
      return keep(`${relation} a page that was not read well`);
    return keepIfLossy(id, found) ?? remove(`${relation} ${found.document.url}`);
  }

  /** An app that crashed, or whose data did not come, shows an error view, at the page's address or at another. */
  function keepIfLossy(
    id: string,
    { partial, seemsBroken, document }: Evidence & { kind: 'read' },
  ): Verdict | undefined {
    if (document.textLength * 2 >= (held.get(id)?.textLength ?? 0)) return undefined;
    if (partial) return keep(LOST_TEXT);
    return seemsBroken && !forcePrune ? keep(SEEMS_BROKEN) : undefined;
  }

  const verdicts = new Map<string, Verdict>();
  for (const [id, found] of evidence) verdicts.set(id, judge(id, found));
  return verdicts;
}

function keep(reason: string): Verdict {
  return { action: 'keep', reason };
}

function remove(reason: string): Verdict {
  return { action: 'remove', reason };
}
