import type { JobSummary, LogLine, Run, RunPage, Trigger } from '../../service/schemas.ts';
import { fetchJson } from '../fetch-json.ts';

/** The user's selection. Without `job` it is the newest, and without `run` that job's current one. */
export interface Choice {
  job?: string;
  run?: string;
}

export interface Board {
  jobs: JobSummary[];
  job?: JobSummary & { triggers: Trigger[]; runs: Run[] };
  run?: Run & RunRecord;
}

interface RunRecord {
  logs: LogLine[];
  failures: RunPage[];
  gone: RunPage[];
}

const MAX_LISTED = 50;

export async function fetchBoard(choice: Choice): Promise<Board> {
  const jobs = await all<JobSummary>('/v1/jobs', 'jobs');
  const job = choice.job === undefined ? jobs[0] : jobs.find(({ id }) => id === choice.job);
  if (!job) return { jobs };
  const [runs, { triggers }] = await Promise.all([
    all<Run>(`/v1/jobs/${job.id}/runs`, 'runs'),
    fetchJson<{ triggers: Trigger[] }>(`/v1/jobs/${job.id}/triggers`),
  ]);
  const run = runs.find(({ id }) => id === (choice.run ?? job.last_run?.id));
  return { jobs, job: { ...job, triggers, runs }, run: run && { ...run, ...(await fetchRecord(run)) } };
}

/** `path` starts or controls a run. */
export function post(path: string): Promise<Run> {
  return fetchJson(`/v1${path}`, { method: 'POST' });
}

async function fetchRecord({ id }: Run): Promise<RunRecord> {
  const pagesThat = async (outcome: string): Promise<RunPage[]> =>
    (await fetchJson<{ pages: RunPage[] }>(`/v1/runs/${id}/pages?outcome=${outcome}&limit=${MAX_LISTED}`)).pages;
  const [logs, failures, gone] = await Promise.all([
    all<LogLine>(`/v1/runs/${id}/logs`, 'logs'),
    pagesThat('failed'),
    pagesThat('gone'),
  ]);
  return { logs, failures, gone };
}

async function all<Item>(path: string, key: string, cursor = ''): Promise<Item[]> {
  const answer = await fetchJson<Record<string, Item[]> & { next: string | null }>(`${path}?limit=500${cursor}`);
  return [...(answer[key] ?? []), ...(answer.next ? await all<Item>(path, key, `&cursor=${answer.next}`) : [])];
}
