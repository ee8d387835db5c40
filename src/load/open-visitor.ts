import type { Job } from '../model/job.ts';
import type { Visitor, VisitSettings } from '../model/visit.ts';
import type { Notices } from '../runtime/notices.ts';
import { createLocalVisitor } from '../visit/local-visitor.ts';

/** The workers on the job's Redis if it names one, and else this machine. */
export async function openVisitor(job: Job & VisitSettings, notices: Notices, signal: AbortSignal): Promise<Visitor> {
  const warn = (message: string): void => notices.warn(message);
  if (job.redis === undefined) return createLocalVisitor(job, warn);

  const { RemoteVisitor } = await import('../visit/remote/remote-visitor.ts');
  const info = (message: string): void => notices.info(message);
  return RemoteVisitor.connect(job, { redis: job.redis, waitForWorkersMs: job.waitForWorkersMs, info, warn }, signal);
}
