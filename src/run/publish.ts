import type { Deliveries } from '../export/pipelines/deliveries.ts';
import { findHints } from '../finalize/hints/hints.ts';
import { formatCount } from '../model/count.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { Job } from '../model/job.ts';
import type { RunSummary } from '../model/result.ts';
import { type Publication, storeLinks } from '../publish/embedded/link-graph.ts';
import { embeddedTarget } from '../publish/embedded/target.ts';
import { connectMeili } from '../publish/meili/target.ts';
import type { Plan } from '../publish/plan/plan.ts';
import type { Alongside, Target } from '../publish/target.ts';
import { forEachInSlices } from '../runtime/time-slices.ts';
import { Articles } from '../store/articles.ts';
import { CachedPages } from '../store/cached-pages.ts';
import type { PublishedStore } from '../store/published-store.ts';
import { urlKey } from '../url/normalize.ts';
import type { RunContext } from './context.ts';
import type { Plans } from './planner.ts';
import type { Run } from './run.ts';

/** Checks the job's Meilisearch and its pipelines' destinations, before any page is loaded, and says where documents will go. */
export async function connectTargets(
  { job, notices, stops: { run: signal } }: RunContext,
  published: PublishedStore,
): Promise<{ targets: Target[]; deliveries?: Deliveries }> {
  const { meili, dryRun } = job;
  const remote = await (meili && connectMeili(meili, { ...job, signal }, (message) => notices.warn(message)))?.catch(
    (error: unknown) => {
      if (meili?.optional && error instanceof RenderCrawlError) return undefined;
      throw error;
    },
  );
  const deliveries =
    job.pipelines && (await (await import('../export/pipelines/deliveries.ts')).openDeliveries(job, signal, notices));
  const remotes = [...(remote ? [remote] : []), ...(deliveries?.targets ?? [])];
  const names = ['the embedded index', ...(remote ? [remote.name] : []), ...(deliveries?.destinations ?? [])];
  notices.info(`Documents ${dryRun ? 'would go' : 'go'} to ${names.join(' and to ')}.`);
  if (job.format === 'docsearch' && remotes.length === 0)
    notices.info('Section records are written only to a Meilisearch.');
  // The embedded index goes last: it cannot fail halfway, and so stays as it was if a remote one does.
  return { targets: [...remotes, embeddedTarget(published)], deliveries };
}

/** Applies the plans unless a guard or `--dry-run` holds them back, and then checks the job's expectations. */
export async function applyPlans(run: Run, plans: Plans, summary: RunSummary): Promise<RunSummary> {
  const { job, notices, naming, stops } = run;
  const { final, findings, byTarget } = plans;
  warnOfFailedRequests(run, plans);
  if (summary.status === 'dry-run' && job.expect?.length) notices.info('A dry run does not check --expect.');
  if (summary.status !== 'published') return summary;

  notices.emit({ type: 'phase', phase: 'publishing' });
  const hints = { byId: findHints(final, naming, job.boosts), isPartial: plans.unreached.length > 0 };
  for (const [target, plan] of byTarget) {
    const extras = { hints, alongside: storingCrawl(run, plans, plan) };
    await target.apply(plan, (id) => final.documentOf(findings.keys.get(id) ?? id), stops.run, extras);
  }
  if (!job.expect?.length) return summary;

  const { checkExpectations } = await import('../search/expectations.ts');
  const bases = run.coverage().origins.map((origin) => naming.publicKey(`${origin}/`));
  const remote = byTarget.size > 1 ? job.meili : undefined;
  return { ...summary, expectations: await checkExpectations(job, bases, remote) };
}

/** The run's store outlives a failure of an index, and the user should know that. */
export async function withResumeAdvice<Result>({ dryRun }: Job, publish: () => Promise<Result>): Promise<Result> {
  try {
    return await publish();
  } catch (error) {
    if (dryRun || !(error instanceof RenderCrawlError) || error.code !== 'index') throw error;
    const advice = 'The crawl is saved: the same command with --resume publishes it without crawling again.';
    throw new RenderCrawlError('index', `${error.message} ${advice}`);
  }
}

/** What the embedded index keeps beside its documents: articles, outcomes, links, synonyms and the page cache. */
function storingCrawl(run: Run, { final, findings, sites, incompleteBecause }: Plans, plan: Plan): Alongside {
  const { job, published, store, digests, naming, probes, stops } = run;
  const articles = new Articles(published.db);
  const putArticle = (id: string): void => articles.put(id, final.articleOf(findings.keys.get(id) ?? id));

  async function afterAll(): Promise<void> {
    // A link or a picture may change while the document stays as it is.
    const written = new Set(plan.write);
    await forEachInSlices(findings.keys, stops.run, ([id, key]) => {
      const stays = findings.evidence.get(id)?.kind === 'read' && !plan.keptIds.has(id) && !written.has(id);
      if (stays && digests.composed(key)) putArticle(id);
    });

    const publication: Publication = {
      final,
      contentOf: (key) => store.content(key),
      digestOf: (key) => digests.composed(key),
      plan,
      sites,
      complete: incompleteBecause.length === 0,
    };
    await storeLinks(published.db, run.coverage(), publication, stops.run);
    for (const site of sites) published.hints.putSynonyms(site, job.synonyms ?? []);
    const cache = new CachedPages(published.db);
    for (const [url, { cached, reading }] of probes.toCache)
      cache.putProbe(naming.siteOf(url), naming.publicKey(urlKey(url)), cached, reading);
  }
  return { afterDocument: putArticle, afterAll };
}

/** These pages are published, since no document shows that they lack anything. */
function warnOfFailedRequests({ naming, notices }: Run, { final, byTarget }: Plans): void {
  const lacking = [...final.pages.values()].flatMap(({ key, url, outcome, text }) => {
    const fault = text?.faults?.find(
      ({ kind, ownPath }) => ownPath !== undefined && kind !== 'withheld' && kind !== 'no-data',
    );
    const isPublished = (): boolean => ![...byTarget.values()].some(({ keptIds }) => keptIds.has(naming.idOf(key)));
    return fault && outcome?.kind === 'indexed' && isPublished() ? `${url} lacked ${fault.reason}` : [];
  });
  if (lacking.length === 0) return;
  const count = formatCount(lacking.length, 'page');
  notices.warn(`A request of the site failed on ${count}, so text may be missing. ${lacking[0]}.`);
}
