/** docs/service.md states each of these. */
export const SERVICE_LIMITS = {
  bodyBytes: 1024 * 1024,
  jobs: 1000,
  /** Of a job's name, and of a label's name or value. */
  nameLength: 200,
  labelsPerJob: 20,
  /** Each takes a lock, which is an open file. */
  sitesPerJob: 250,
  triggersPerJob: 10,
  /** Of all jobs together. A trigger adds at most one for its job, and is not held to this. */
  queuedRuns: 100,
  /** A job's pages that are open at once. */
  concurrency: 64,
  endedRunsPerJob: 20,
  /** The newest are kept. */
  logsPerRun: 1000,
  pagesPerRun: 20_000,
  /** In one answer of a list. */
  items: 500,
} as const;
