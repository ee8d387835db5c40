import type { Command } from 'commander';
import type { CrawlOptions } from '../../job/options.ts';
import { usageError } from '../../job/usage-error.ts';
import { isSignedIn, type Job } from '../../model/job.ts';
import { commandLine, type Flag } from '../flag.ts';
import { ACCESS_FLAGS, POLITENESS_FLAGS } from '../shared-flags.ts';
import type { Source } from './source.ts';

const OPTIONS = ['timeout', 'userAgent', 'proxy', 'headers', 'basicAuth', 'storageState', 'trustOrigins', 'insecure'];

/** The flags of a crawl that also bear on fetching a picture. */
export const IMAGE_FLAGS: Flag[] = [...POLITENESS_FLAGS, ...ACCESS_FLAGS].filter((flag) =>
  OPTIONS.includes(flag.attributeName()),
);

/** The job that a crawl of the pages' origins would have under the command's `IMAGE_FLAGS`. */
export async function imageJob(command: Command, { pages, sites }: Source): Promise<Job> {
  const { createJob } = await import('../../job/create-job.ts');
  const given = Object.entries(command.opts()).filter(([name]) => OPTIONS.includes(name));
  const seeds = [...new Set(pages.urls.map((url) => new URL(url).origin))];
  const options: CrawlOptions = { ...Object.fromEntries(given), seeds, meili: false };
  const job = createJob(options, commandLine(command));
  if (sites.length > 1 && isSignedIn({ credentials: job.credentials }))
    throw usageError(`Say with --site which site the credentials are for: ${sites.join(', ')}.`);
  return job;
}
