import type { Job } from '../model/job.ts';
import { requestUrl } from '../url/normalize.ts';
import { parseAddress } from './address.ts';
import { createJob } from './create-job.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import type { CrawlOptions } from './options.ts';
import { quote, usageError } from './usage-error.ts';

/** The options of the crawl that is asked about. Its seeds default to the URL's origin. */
export type ExplainOptions = Partial<CrawlOptions> & { url: string };

export function createExplainJob(
  { url: input, seeds, ...options }: ExplainOptions,
  frontEnd: FrontEnd = LIBRARY,
): { job: Job; url: string } {
  const url = typeof input === 'string' ? parseAddress(input) : undefined;
  if (url === undefined) throw usageError(`The URL to explain must be an http or https URL, not ${quote(`${input}`)}.`);
  // Resolving against the URL keeps its user and password.
  const job = createJob({ ...options, seeds: seeds ?? [new URL('/', url).href] }, frontEnd);
  return { job, url: requestUrl(url) };
}
