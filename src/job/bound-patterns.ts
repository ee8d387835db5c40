import { messageOf, type RenderCrawlError } from '../model/errors.ts';
import type { Job } from '../model/job.ts';
import { PATTERN_LIMITS } from '../model/limits.ts';
import { compileLinear } from '../url/linear-patterns.ts';
import { usageError } from './usage-error.ts';

const SHOWN_LENGTH = 80;

/** Where a job holds a pattern: the name of an option, or `pipelines`. */
export type PatternField = 'include' | 'exclude' | 'visitAll' | 'allowRequests' | 'pipelines';

/**
 * The job with patterns that cannot stall the process. Throws a `usage` error that names the first pattern which is
 * past `PATTERN_LIMITS` or cannot be matched in linear time.
 */
export function boundPatterns(job: Job, nameOf: (field: PatternField) => string = (field) => field): Job {
  const { count, length, instructions } = PATTERN_LIMITS;
  // A docs-scraper config's start URLs and sitemap filters are patterns too, and may have lookaheads.
  if (job.scrape) throw usageError('A docs-scraper config cannot be run with bounded patterns.');

  let size = 0;
  for (const [index, { field, source }] of patternsOf(job).entries()) {
    const shown = source.length > SHOWN_LENGTH ? `${source.slice(0, SHOWN_LENGTH)}…` : source;
    const refusal = (why: string): RenderCrawlError =>
      usageError(`${nameOf(field)} has the pattern "${shown}", ${why}.`);
    if (index >= count) throw refusal(`which is past the ${count} patterns that a job may have`);
    if (source.length > length) throw refusal(`which is longer than ${length} characters`);
    try {
      size += compileLinear(source).programSize();
    } catch (error) {
      throw refusal(`which cannot be matched in linear time: ${adviceFor(error)}`);
    }
    if (size > instructions) throw refusal(`with which the job's patterns pass ${instructions} instructions`);
  }
  return { ...job, linearPatterns: true };
}

function patternsOf(job: Job): { field: PatternField; source: string }[] {
  const steps = job.pipelines?.flatMap((pipeline) => pipeline.steps) ?? [];
  const conditions = steps.flatMap((step) => (step.kind === 'condition' ? (step.url ?? []) : []));
  return [
    ...(['include', 'exclude', 'visitAll', 'allowRequests'] as const).flatMap((field) =>
      (job[field] ?? []).map((source) => ({ field, source })),
    ),
    ...conditions.map((source) => ({ field: 'pipelines' as const, source })),
  ];
}

function adviceFor(error: unknown): string {
  return messageOf(error).includes('repeat count')
    ? 'keep its counts at 1000 or less, nested ones multiplied'
    : 'write it without lookarounds, back-references and needless escapes';
}
