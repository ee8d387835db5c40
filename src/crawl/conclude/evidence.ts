import type { Finalized } from '../../finalize/finalize.ts';
import { createUrlGate } from '../../gates/admit.ts';
import type { DocumentSummary } from '../../model/document.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Refusal } from '../../model/url-rules.ts';
import type { Run } from '../run.ts';

/** What the run has found out about the pages that it visited and those that the targets hold, by document id. */
export function gatherEvidence(run: Run, final: Finalized, held: DocumentSummary[]): Map<string, Evidence> {
  const { naming, territory } = run;
  const gate = createUrlGate(territory.rules);
  const evidence = new Map<string, Evidence>();

  function evidenceOf({ key, redirect, text }: PageRecord, outcome: Outcome): Evidence {
    const winner = final.duplicateOf.get(key);
    if (winner !== undefined) return { kind: 'duplicate', of: idOf(winner) };
    if (redirect) return { kind: 'redirect', to: idOf(redirect.to), permanent: redirect.permanent };
    if (outcome.kind === 'indexed') {
      const { id, site, url, hash, textHash, content } = final.documentOf(key);
      return {
        kind: 'read',
        document: { id, site, url, hash, textHash, textLength: content.length },
        partial: text?.partial !== undefined,
        seemsBroken: text?.seemsBroken,
      };
    }
    // An app whose data did not come may show its error page, and mark that noindex.
    const isUnwanted = outcome.rule === 'noindex' || outcome.rule === 'exclude';
    const isAbsent = (outcome.kind === 'gone' || isUnwanted) && text?.partial !== 'failed';
    return { kind: isAbsent ? 'absent' : 'unread', reason: outcome.reason };
  }

  /** An address on another origin keeps a name of its own, also under `--public-url`. */
  const idOf = (key: string): string => (territory.hostOf(key) ? naming.idOf(key) : key);

  const heldIds = new Set(held.map(({ id }) => id));
  for (const page of final.pages.values()) {
    if (!page.outcome || page.path === undefined) continue;
    const id = idOf(page.key);
    // A file that was never a page hides no links.
    if (page.outcome.kind === 'skipped' && page.outcome.rule === 'not-html' && !heldIds.has(id)) continue;
    // Under `--public-url` a page and its `www` form have one name, and the redirect between them says nothing.
    if (page.redirect && page.redirect.to !== page.key && idOf(page.redirect.to) === id) continue;
    evidence.set(id, evidenceOf(page, page.outcome));
  }

  const judgeByGates = (id: string, url: string): void => {
    const refusal = evidence.has(id) ? undefined : gate(url);
    if (refusal) evidence.set(id, evidenceOfRefusal(refusal));
  };
  for (const { id, url } of held) judgeByGates(id, crawledUrl(run, url));
  for (const { redirect } of final.pages.values()) {
    // A redirect to a barred page, as to a sign-in page, says nothing against the page that redirects.
    if (redirect && !evidence.has(idOf(redirect.to)) && gate(redirect.to))
      evidence.set(idOf(redirect.to), { kind: 'outside' });
  }
  return evidence;
}

export function crawledUrl({ naming, territory }: Run, published: string): string {
  return naming.crawledUrl(published, [...territory.hosts.keys()].at(-1) ?? '');
}

function evidenceOfRefusal({ rule, reason }: Refusal): Evidence {
  return rule === 'robots' || rule === 'exclude' ? { kind: 'absent', reason } : { kind: 'outside' };
}
