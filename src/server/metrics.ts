import { VERSION } from '../runtime/version.ts';
import type { JobService } from '../service/job-service.ts';
import { outcomeSchema, STATUSES, UNFINISHED } from '../service/schemas.ts';

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

type Sample = [labels: string, value: number];

/** Prometheus's text format. No label comes from a client. `jobService` is missing if this server cannot run jobs. */
export function formatMetrics(jobService: JobService | undefined, answers: Map<number, number>): string {
  const byCode = [...answers].map(([code, count]): Sample => [`{code="${code}"}`, count]);
  return [
    family('build_info', 'Always 1.', [[`{version="${VERSION}"}`, 1]]),
    family('jobs_lock_held', '1 if this server is the one that runs the jobs.', [['', jobService ? 1 : 0]]),
    family('http_responses_total', 'Answers, by status code.', byCode),
    family('resident_memory_bytes', "The server's memory, without that of its crawls.", [
      ['', process.memoryUsage.rss()],
    ]),
    ...(jobService ? jobFamilies(jobService) : []),
  ].join('');
}

function jobFamilies({ store, tracker: { totals } }: JobService): string[] {
  const by = <Name extends string>(label: string, names: readonly Name[], count: (name: Name) => number | undefined) =>
    names.map((name): Sample => [`{${label}="${name}"}`, count(name) ?? 0]);
  const ends = STATUSES.slice(UNFINISHED.length);
  return [
    family('jobs', 'Stored jobs.', [['', store.jobs.count]]),
    family(
      'runs',
      'Unfinished runs.',
      by('status', UNFINISHED, (status) => store.runs.count(status)),
    ),
    family(
      'runs_ended_total',
      'Runs that have ended.',
      by('status', ends, (status) => totals.ended.get(status)),
    ),
    family(
      'pages_total',
      'Requested pages.',
      by('outcome', outcomeSchema.options, (kind) => totals.pages.get(kind)),
    ),
  ];
}

function family(suffix: string, help: string, samples: Sample[]): string {
  const name = `render_crawl_${suffix}`;
  const lines = samples.map(([labels, value]) => `${name}${labels} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n${lines.join('')}`;
}
