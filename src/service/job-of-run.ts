import { Secrets } from '../auth/secrets.ts';
import { SERVE_DEFAULTS } from '../job/defaults.ts';
import { durationMs } from '../job/duration.ts';
import type { Job } from '../model/job.ts';
import type { CrawlTask } from './crawl-protocol.ts';
import { createPostedJob } from './posted/admit.ts';
import { jobFolder, refuseLinks } from './posted/job-folder.ts';
import { reveal } from './posted/vault.ts';

/** A run that a trigger has started looks only at the pages that are due. One started by hand looks at all. */
export async function jobOfRun({ run, definition, policy }: CrawlTask): Promise<Job> {
  const { job } = await createPostedJob(run.job_id, reveal(definition.manifest, definition.vault).content, policy);
  await refuseLinks(jobFolder(policy.dataDir, run.job_id));
  const revisit = job.revisit ?? { maxAgeMs: durationMs(SERVE_DEFAULTS.maxPageAge) };
  return { ...job, runName: run.id, resume: run.attempts > 0, revisit: run.trigger_id === null ? undefined : revisit };
}

/** A crawl masks its site's credentials by itself. This adds those of its destinations and of the server. */
export function maskFor(job: Job, { definition, policy }: CrawlTask): (message: string) => string {
  const secrets = new Secrets(job);
  const kept = Object.values(definition.vault).map(({ secret }) => secret);
  const own = [policy.meili?.key, policy.redis && new URL(policy.redis).password];
  for (const secret of [...kept, ...own]) if (typeof secret === 'string') secrets.keep(secret);
  return (message) => secrets.maskMessage(message);
}
