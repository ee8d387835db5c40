import type { Job } from '../../model/job.ts';

/** The options that decide what is read of a page. A reading that was made under others is not used again. */
export function readingOptionsOf(job: Job): unknown[] {
  const { render, waitFor, content, remove, select, scrape, explore, block, blockTelemetry, ignoreRobots } = job;
  return [render, waitFor, content, remove, select, scrape, explore, block, blockTelemetry, ignoreRobots];
}
