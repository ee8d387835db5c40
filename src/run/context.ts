import { Credentials } from '../auth/credentials.ts';
import { Secrets } from '../auth/secrets.ts';
import { Stops } from '../crawl/stops.ts';
import type { CrawlEvent, RunControls } from '../model/events.ts';
import type { Job } from '../model/job.ts';
import { Notices } from '../runtime/notices.ts';
import { asStoreError } from '../store/store-error.ts';

interface Closable {
  close(): unknown;
}

/** What every kind of run has from its first moment. */
export interface RunContext {
  job: Job;
  credentials: Credentials;
  secrets: Secrets;
  notices: Notices;
  stops: Stops;
  /** Closes the resource when the run ends, in the reverse order of holding. */
  hold: <Resource extends Closable>(resource: Resource) => Resource;
}

/** Runs `work` and closes all that it held. A fault of the disk is explained as one of `dataDir`. */
export async function withContext<Result>(
  given: Job,
  { signal, onEvent }: RunControls,
  work: (context: RunContext) => Promise<Result>,
  dataDir: string = given.dataDir,
): Promise<Result> {
  signal?.throwIfAborted();
  const held: Closable[] = [];
  const hold: RunContext['hold'] = (resource) => {
    held.unshift(resource);
    return resource;
  };
  const credentials = new Credentials(given.credentials);
  const job = Object.freeze({ ...given, credentials: credentials.byOrigin });
  const secrets = new Secrets(job);
  const stops = hold(new Stops(job, signal));
  const listen = (event: CrawlEvent): void => {
    stops.watch(event);
    onEvent?.(event);
  };
  const notices = new Notices(listen, (message) => secrets.maskMessage(message));

  try {
    return await work({ job, credentials, secrets, notices, stops, hold });
  } catch (error) {
    throw stops.run.aborted ? stops.run.reason : asStoreError(error, dataDir);
  } finally {
    // One that fails to close must not keep the others open, or hide the run's own error.
    for (const resource of held) await Promise.allSettled([(async () => resource.close())()]);
  }
}
