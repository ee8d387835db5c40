import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { Job } from '../../model/job.ts';
import type { Action, MeiliAction, Pipeline } from '../../model/pipeline.ts';
import type { DeliveryReport, RunSummary } from '../../model/result.ts';
import type { Coverage } from '../../publish/coverage.ts';
import { connectMeili } from '../../publish/meili/target.ts';
import type { Target } from '../../publish/target.ts';
import type { Notices } from '../../runtime/notices.ts';
import type { PublishedStore } from '../../store/published-store.ts';
import { storedPages } from '../stored-pages.ts';
import { pageTest } from './conditions.ts';
import type { Batch, Sink, SinkContext } from './sink.ts';

/** One action of one pipeline. A Meilisearch index is a target of the plan; all else is a sink. */
interface Delivery {
  pipeline: Pipeline;
  report: DeliveryReport;
  target?: Target;
  sink?: Sink;
}

export interface Deliveries {
  /** Every action's, for the line that says where documents go. */
  destinations: string[];
  /** They never throw a fault of their server, which would stop the others. */
  targets: Target[];
  /** Runs the other actions if the crawl was published, and says what became of each. */
  finish(summary: RunSummary, coverage: Coverage, published: PublishedStore, sites: string[]): Promise<RunSummary>;
}

/** Checks every destination of the job's pipelines, and throws for the first that would fail. */
export async function openDeliveries(job: Job, signal: AbortSignal, notices: Notices): Promise<Deliveries> {
  const deliveries: Delivery[] = [];
  for (const pipeline of job.pipelines ?? []) {
    const context = { job, pipeline, signal, warn: (message: string) => notices.warn(message) };
    for (const action of pipeline.actions) deliveries.push(await open(action, context));
  }

  return {
    destinations: deliveries.map(({ report }) => report.destination),
    targets: deliveries.flatMap(({ target }) => target ?? []),
    async finish(summary, coverage, published, sites) {
      for (const pipeline of summary.status === 'published' ? (job.pipelines ?? []) : []) {
        const own = deliveries.filter((delivery) => delivery.pipeline === pipeline && delivery.sink);
        if (own.length === 0) continue;
        const batch = batchOf(pageTest(pipeline.steps, job), coverage, published, sites);
        if (batch.pages.urls.length === 0) notices.warn(`No page meets the conditions of ${pipeline.name}.`);
        await deliver(own, batch, signal);
      }
      return withReports(
        summary,
        deliveries.map(({ report }) => report),
      );
    },
  };
}

async function deliver(deliveries: Delivery[], batch: Batch, signal: AbortSignal): Promise<void> {
  for (const { sink, report } of deliveries) {
    await reporting(report, signal, async () => {
      const changed = await sink?.deliver(batch);
      Object.assign(report, { status: 'delivered', pages: batch.pages.urls.length, ...changed });
    });
  }
}

function withReports(summary: RunSummary, deliveries: DeliveryReport[]): RunSummary {
  const failed = deliveries.filter(({ status }) => status === 'failed');
  return {
    ...summary,
    problem: [summary, ...failed].flatMap(({ problem }) => problem ?? []).join('\n') || undefined,
    targets: summary.targets.filter(({ name }) => !failed.some(({ destination }) => destination === name)),
    deliveries,
  };
}

async function open(action: Action, context: SinkContext): Promise<Delivery> {
  const { pipeline } = context;
  const report: DeliveryReport = { pipeline: pipeline.name, action: action.kind, destination: '', status: 'withheld' };
  if (action.kind === 'meilisearch') return { pipeline, report, target: await openTarget(action, report, context) };
  const sink = await openSink(action, context);
  return { pipeline, report: { ...report, destination: sink.destination }, sink };
}

async function openSink(action: Exclude<Action, MeiliAction>, context: SinkContext): Promise<Sink> {
  if (action.kind === 'postgres') return (await import('./postgres-sink.ts')).openPostgres(action, context);
  if (action.kind === 'webhook') return (await import('./webhook-sink.ts')).openWebhook(action, context);
  const { openFolder, openJsonl, openPdf } = await import('./file-sinks.ts');
  return { to_blob: openFolder, jsonl: openJsonl, pdf: openPdf }[action.kind](action, context);
}

async function openTarget(action: MeiliAction, report: DeliveryReport, context: SinkContext): Promise<Target> {
  const { job, pipeline, signal } = context;
  const target = await connectMeili({ ...action, optional: false }, { ...job, signal }, context.warn);
  report.destination = target.name;
  return {
    name: target.name,
    wants: pageTest(pipeline.steps, job),
    list: async (...args) => (await reporting(report, signal, () => target.list(...args))) ?? [],
    async apply(plan, ...args) {
      if (report.status === 'failed') return;
      await reporting(report, signal, async () => {
        await target.apply(plan, ...args);
        const { unchanged, kept } = plan.report;
        const [written, removed] = [plan.write.length, plan.remove.length];
        const pages = written + unchanged + kept.length;
        Object.assign(report, { status: 'delivered', pages, written, unchanged, removed });
      });
    },
  };
}

async function reporting<Result>(
  report: DeliveryReport,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    signal.throwIfAborted();
    const isExplained = error instanceof RenderCrawlError;
    const problem = isExplained ? error.message : `The delivery to ${report.destination} failed: ${messageOf(error)}`;
    Object.assign(report, { status: 'failed', problem });
    return undefined;
  }
}

function batchOf(
  wants: NonNullable<Target['wants']>,
  coverage: Coverage,
  published: PublishedStore,
  sites: string[],
): Batch {
  const covers = (url: string): boolean => coverage.covers(url);
  const stored = storedPages(published, sites);
  const covered = stored.urls.filter(covers);
  const leftOut = new Set(covered.filter((url) => !wants(url, () => stored.page(url))));
  const pages = { ...stored, urls: covered.filter((url) => !leftOut.has(url)) };
  return { published, sites, pages, leftOut, covers };
}
