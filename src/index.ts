import picocolors from 'picocolors';
import { formatCheckSummary as formatSummary } from './check/reports/summary.ts';
import { writeReports } from './check/reports/write-reports.ts';
import { checkSelectors } from './job/check-selectors.ts';
import { type CheckOptions as CheckInput, createCheckJob } from './job/create-check-job.ts';
import { createExplainJob, type ExplainOptions as ExplainInput } from './job/create-explain-job.ts';
import { createJob } from './job/create-job.ts';
import { createSearch } from './job/create-search.ts';
import { LIBRARY } from './job/front-end.ts';
import type { Manifest } from './job/manifest/schema.ts';
import type { CrawlOptions as CrawlInput, SearchOptions } from './job/options.ts';
import { type WithRegExps, withoutRegExps } from './job/regexp-options.ts';
import type { RunControls } from './model/events.ts';
import type { Explanation } from './model/explanation.ts';
import type { CheckResult } from './model/finding.ts';
import type { CrawlResult } from './model/result.ts';
import type { SearchResult } from './model/search.ts';
import { runCheck } from './run/check.ts';
import { runCrawl } from './run/crawl.ts';
import { explainUrl } from './run/explain.ts';
import { search as searchIndex } from './search/search.ts';

export { type ErrorCode, RenderCrawlError } from './model/errors.ts';
export type { CrawlEvent, Progress } from './model/events.ts';
export type { BaselineEntry, Changes, Finding, RuleName, Severity } from './model/finding.ts';
export type { HeldPage, Hold, HoldCause } from './model/hold.ts';
export type { LogIn } from './model/job.ts';
export type { LoadPath, Outcome } from './model/outcome.ts';
export type { DeliveryReport, PageNote, TargetReport } from './model/result.ts';
export type { HitEdition, SearchHit } from './model/search.ts';
export type { CheckResult, CrawlResult, Explanation, Manifest, RunControls, SearchOptions, SearchResult };

export type CrawlOptions = WithRegExps<CrawlInput>;
export type CheckOptions = WithRegExps<CheckInput>;
export type ExplainOptions = WithRegExps<ExplainInput>;

/** Crawls from the seeds and brings the index in step. It also resolves when nothing was written: see `status`. */
export async function crawl({ signal, onEvent, ...options }: CrawlOptions & RunControls): Promise<CrawlResult> {
  const job = createJob(withoutRegExps<CrawlInput>(options));
  await checkSelectors(job);
  return runCrawl(job, { signal, onEvent });
}

/** Crawls as a manifest's content says, pipelines and all. The options override it, as flags do. */
export async function runManifest(
  manifest: Manifest,
  { signal, onEvent, ...overrides }: Partial<CrawlOptions> & RunControls = {},
): Promise<CrawlResult> {
  const { createManifestJob } = await import('./job/manifest/create-job.ts');
  const { job } = await createManifestJob(manifest, {
    folder: process.cwd(),
    frontEnd: LIBRARY,
    overrides: withoutRegExps<Partial<CrawlInput>>(overrides),
  });
  await checkSelectors(job);
  return runCrawl(job, { signal, onEvent });
}

/** Loads every page in full and reports what is broken. It touches no index, and also resolves when it fails: see `status`. */
export async function check({ signal, onEvent, ...options }: CheckOptions & RunControls): Promise<CheckResult> {
  const job = createCheckJob(withoutRegExps<CheckInput>(options));
  await checkSelectors(job.crawl, LIBRARY, job.requirements);
  const report = await runCheck(job, { signal, onEvent });
  await writeReports(report, job);
  if (report.error) throw report.error;
  return report.result;
}

/** A check's result as the command prints it. With `verbose`, no list is cut. */
export function formatCheckSummary(result: CheckResult, { verbose = false, colors = false } = {}): string {
  return formatSummary(result, { verbose, palette: picocolors.createColors(colors) });
}

/** Searches the Meilisearch that is named, or else the embedded index. */
export async function search(options: SearchOptions): Promise<SearchResult> {
  return searchIndex(createSearch(options));
}

/** Says why one URL is in the index or out of it. It changes no index. */
export async function explain({ signal, onEvent, ...options }: ExplainOptions & RunControls): Promise<Explanation> {
  const { job, url } = createExplainJob(withoutRegExps<ExplainInput>(options));
  await checkSelectors(job);
  return explainUrl(job, url, { signal, onEvent });
}
