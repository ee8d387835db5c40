import type { HeldPage, PlanInput } from './plan-input.ts';
import type { Verdict } from './verdicts.ts';

/** The unseen pages that the crawl might have reached, had every page shown all its links. */
export function behindFailures(
  unseen: HeldPage[],
  verdicts: ReadonlyMap<string, Verdict>,
  { held, evidence, linksOf }: PlanInput,
): HeldPage[] {
  const heldIds = new Set(held.map(({ id }) => id));
  const reached = new Set<string>();
  for (const [id, found] of evidence) {
    if (verdicts.get(id)?.action === 'keep' || (found.kind === 'read' && found.partial)) reached.add(id);
  }

  // A page that the stored graph does not know, as one that another machine published, may lie behind any of them.
  if ([...reached].some(mayHaveLinks) && unseen.some(({ id }) => !linksOf(id))) return unseen;

  // A narrower crawl than the last does not see the links of the pages that it leaves out.
  for (const id of heldIds) {
    if (evidence.get(id)?.kind !== 'outside') continue;
    for (const link of linksOf(id) ?? []) if (!evidence.has(link)) reached.add(link);
  }

  /** Whether a page without stored links could lead anywhere. An address that was never a page leads nowhere. */
  function mayHaveLinks(id: string): boolean {
    const kind = evidence.get(id)?.kind;
    return heldIds.has(id) || kind === 'unread' || kind === 'read';
  }

  // A set's iterator also visits what is added on the way.
  for (const id of reached) {
    const links = linksOf(id);
    if (!links && mayHaveLinks(id)) return unseen;
    for (const link of links ?? []) if (!evidence.has(link)) reached.add(link);
  }
  return unseen.filter(({ id }) => reached.has(id));
}
