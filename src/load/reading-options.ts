import type { Job } from '../model/job.ts';

/**
 * The options that decide what is read of a page. A reading that was made under others is not used again.
 * They are stored by name, so one that a later release adds changes nothing for those who leave it unset.
 */
export function readingOptionsOf(job: Job): Partial<Job> {
  const { render, waitFor, content, remove, select, scrape, explore, block, blockTelemetry, ignoreRobots } = job;
  const later = { locale: job.locale, files: job.files?.length ? job.files : undefined };
  return { render, waitFor, content, remove, select, scrape, explore, block, blockTelemetry, ignoreRobots, ...later };
}
