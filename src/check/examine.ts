import { type Stops, unlessStopped } from '../crawl/stops.ts';
import { finalize } from '../finalize/finalize.ts';
import { foldersToProbe } from '../finalize/soft-404.ts';
import type { CheckJob, Finding } from '../model/finding.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Run } from '../run/run.ts';
import type { NotesStore } from '../store/notes-store.ts';
import { isNameForHome, notFoundNotice } from './dead-ends.ts';
import { fetchLinks } from './fetch-links.ts';
import { Findings } from './findings.ts';
import { judgeSite } from './judge-site.ts';
import { minPages } from './rules/min-pages.ts';
import { SiteGraph } from './site-graph.ts';

export interface Examination {
  records: PageRecord[];
  pages: number;
  found: Finding[];
  overflows: string[];
}

/** Gathers what a finished walk has left open, and puts it all before the rules. */
export async function examine(run: Run, notes: NotesStore, job: CheckJob, stops: Stops): Promise<Examination> {
  const { frontier, scope } = run;
  const graph = new SiteGraph({
    pages: await settleOutcomes(run, notes, stops.probes),
    seeds: scope.rules.seeds,
    redirectTargets: new Set([...frontier.pages.values()].flatMap(({ redirect }) => redirect?.to ?? [])),
    notesOf: (key) => notes.get(key),
  });
  const fetched = await fetchLinks(run, graph, job, stops.probes);

  const findings = new Findings(job, [...scope.hosts.keys(), ...run.job.trustOrigins]);
  const site = { graph, fetched, hasAnchor: (key: string, name: string) => notes.hasAnchor(key, name) };
  const pages = judgeSite(site, { signedIn: scope.rules.signedIn, slowPageMs: job.slowPageMs }, findings);
  findings.add(minPages(graph.entrances()[0]?.url ?? '', pages, job.minPages), { trail: () => [] });
  return { records: [...graph.pages.values()], pages, found: findings.list(), overflows: findings.overflows };
}

async function settleOutcomes(run: Run, notes: NotesStore, stop: AbortSignal): Promise<Map<string, PageRecord>> {
  const { frontier, scope, store, naming } = run;
  const { rules } = scope;
  const read = [...frontier.pages.values()].filter(({ text }) => text !== undefined);
  const hasRedirects = [...frontier.pages.values()].some(({ redirect, depth }) => redirect && depth > 0);
  const folders = read.length > 1 || hasRedirects ? foldersToProbe(read, rules.scopes) : [];
  const probes = (await unlessStopped(stop, run.probes.of(folders, stop))) ?? [];
  const { pages, outages } = finalize({
    pages: frontier.pages,
    readingOf: (key) => store.reading(key),
    probes,
    rules,
    naming,
  });

  const isHome = ({ key, depth }: PageRecord): boolean =>
    depth === 0 || rules.scopes.includes(key.replace(/(index\.\w+)?(\?.*)?$/s, ''));

  /** An index needs more proof than these before it drops a page. A visitor is lost all the same. */
  function whyDead(page: PageRecord): string | undefined {
    const { key, url, text, redirect, outcome } = page;
    const end = redirect && pages.get(redirect.to);
    if (end) {
      const isFallback = probes.some(({ folder, redirectsTo }) => key.startsWith(folder) && redirectsTo === end.key);
      const isLost = isFallback && isHome(end) && !isHome(page) && !isNameForHome(key, end.key);
      return isLost ? 'redirects to the home page, as a made-up address does' : undefined;
    }
    if (!text) return undefined;
    if (outages.some((origin) => key.startsWith(`${origin}/`)) && !isHome(page))
      return 'reads as a made-up address does';
    const isRead = outcome?.kind === 'indexed' || outcome?.rule === 'duplicate';
    const notice = isRead && text.seemsMissing && notFoundNotice(url, store.reading(key));
    return notice ? `says "${notice}", but answers with success` : undefined;
  }

  for (const page of pages.values()) {
    const refused = scope.rules.signedIn ? notes.get(page.key)?.inspection.refused : undefined;
    const reason = whyDead(page);
    // What it would have shown is unknown, so it is neither sound nor broken.
    if (refused !== undefined) {
      const outcome = {
        kind: 'skipped',
        rule: 'refused-request',
        reason: `needs ${refused}, which was refused`,
      } as const;
      pages.set(page.key, { ...page, outcome });
    } else if (reason)
      pages.set(page.key, { ...page, redirect: undefined, outcome: { kind: 'gone', rule: 'soft-404', reason } });
  }
  return pages;
}
