import type { Deliveries } from '../export/pipelines/deliveries.ts';
import type { Finalized } from '../finalize/finalize.ts';
import { formatCount } from '../model/count.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { Job } from '../model/job.ts';
import { storeLinks } from '../publish/embedded/link-graph.ts';
import { embeddedTarget } from '../publish/embedded/target.ts';
import { connectMeili } from '../publish/meili/target.ts';
import type { Plan } from '../publish/plan/plan.ts';
import type { Target } from '../publish/target.ts';
import type { Notices } from '../runtime/notices.ts';
import { Articles } from '../store/articles.ts';
import type { PublishedStore } from '../store/published-store.ts';
import { SitePages } from '../store/site-pages.ts';
import { conclude, indexedKeys, type Walked } from './planner.ts';
import type { Run } from './run.ts';
import { type Summary, summarize } from './summarize.ts';

export interface Destinations {
  published: PublishedStore;
  remotes: Target[];
  sites: string[];
}

/** Checks the job's Meilisearch and its pipelines' destinations, before any page is loaded, and says where documents will go. */
export async function connectRemotes(
  job: Job,
  signal: AbortSignal,
  notices: Notices,
): Promise<{ remotes: Target[]; deliveries?: Deliveries }> {
  const { meili, dryRun } = job;
  const remote = await (meili && connectMeili(meili, { ...job, signal }))?.catch((error: unknown) => {
    if (meili?.optional && error instanceof RenderCrawlError) return undefined;
    throw error;
  });
  const deliveries =
    job.pipelines && (await (await import('../export/pipelines/deliveries.ts')).openDeliveries(job, signal, notices));
  const remotes = [...(remote ? [remote] : []), ...(deliveries?.targets ?? [])];
  const names = ['the embedded index', ...(remote ? [remote.name] : []), ...(deliveries?.destinations ?? [])];
  notices.info(`Documents ${dryRun ? 'would go' : 'go'} to ${names.join(' and to ')}.`);
  if (job.format === 'docsearch' && remotes.length === 0)
    notices.info('Section records are written only to a Meilisearch.');
  return { remotes, deliveries };
}

/** Plans for every target, and applies the plans unless a guard or `--dry-run` holds them back. */
export async function publishRun(walked: Walked, { published, remotes, sites }: Destinations): Promise<Summary> {
  const { run, stops } = walked;
  const pages = new SitePages(published.db);
  let alongside = (): void => {};
  // The embedded index goes last: it cannot fail halfway, and so stays as it was if a remote one does.
  const targets = [...remotes, embeddedTarget(published, () => alongside())];
  const conclusion = await conclude(walked, targets, sites);
  warnOfFailedRequests(conclusion.final, conclusion.plans, run);
  const names = targets.map(({ name }) => name);
  const summary = summarize(conclusion, names, run.job.dryRun);
  if (summary.status === 'dry-run' && run.job.expect?.length) run.notices.info('A dry run does not check --expect.');
  if (summary.status !== 'published') return summary;

  run.notices.emit({ type: 'phase', phase: 'publishing' });
  const { final, plans } = conclusion;
  const keyById = indexedKeys(final, run.naming);
  for (const [index, plan] of plans.entries()) {
    alongside = () => {
      storeLinks(run, pages, { final, plan, sites, complete: summary.complete });
      // A link or a picture may change while the document stays as it is.
      const articles = new Articles(published.db);
      for (const [id, key] of keyById) if (!plan.keptIds.has(id)) articles.put(id, final.articleOf(key));
    };
    await targets[index]?.apply(plan, (id) => final.documentOf(keyById.get(id) ?? id), stops.run);
  }
  if (!run.job.expect?.length) return summary;
  const { checkExpectations } = await import('../search/expectations.ts');
  return {
    ...summary,
    expectations: await checkExpectations(run, remotes[0] && run.job.meili, remotes[0]?.format?.()),
  };
}

/** These readings are published, since no document shows that they lack anything. */
function warnOfFailedRequests({ pages }: Finalized, plans: Plan[], { naming, notices }: Run): void {
  const lacking = [...pages.values()].flatMap(({ key, url, outcome, text }) => {
    const fault = text?.faults?.find(
      ({ kind, ownPath }) => ownPath !== undefined && kind !== 'withheld' && kind !== 'no-data',
    );
    const isPublished = (): boolean => !plans.some(({ keptIds }) => keptIds.has(naming.idOf(key)));
    return fault && outcome?.kind === 'indexed' && isPublished() ? `${url} lacked ${fault.reason}` : [];
  });
  if (lacking.length === 0) return;
  const count = formatCount(lacking.length, 'page');
  notices.warn(`A request of the site failed on ${count}, so text may be missing. ${lacking[0]}.`);
}
