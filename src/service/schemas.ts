import { z } from 'zod';
import { DURATION, durationMs } from '../job/duration.ts';
import { isCron, isTimeZone } from './cron.ts';

// These check requests, type answers and make the OpenAPI document. A message finishes a sentence about its field.

const time = z.iso.datetime();
const tally = z.int().min(0);

export const UNFINISHED = ['queued', 'running', 'paused'] as const;
export const STATUSES = [...UNFINISHED, 'succeeded', 'failed', 'stopped'] as const;
export const statusSchema = z.enum(STATUSES, `must be one of ${STATUSES.join(', ')}`);

export const runSchema = z.strictObject({
  id: z.string(),
  job_id: z.string(),
  trigger_id: z.string().nullable().describe('Null if the run was started by hand.'),
  status: statusSchema,
  reason: z.string().nullable().describe('Why it ended, or what it waits for.'),
  counts: z.strictObject({
    visited: tally,
    queued: tally,
    failed: tally,
    indexed: tally.nullable().describe('Known once the crawl is over, as are the next three. 0 if it was refused.'),
    gone: tally.nullable().describe('Dead pages: a link leads to each, and it answers 404 or the like.'),
    removed: tally.nullable(),
    not_due: tally.nullable().describe('Those among `visited` that were not requested, since they were not due.'),
  }),
  complete: z.boolean().nullable().describe('Whether the crawl reached all that is linked.'),
  attempts: tally.describe('How often it was started or resumed.'),
  created_at: time,
  started_at: time.nullable(),
  ended_at: time.nullable(),
});

export const jobSummarySchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  labels: z.record(z.string(), z.string()),
  created_at: time,
  updated_at: time,
  last_run: runSchema.nullable().describe('The oldest unfinished run, or else the newest.'),
  next_run_at: time.nullable().describe('When a trigger is due next.'),
});

export const jobSchema = jobSummarySchema.extend({
  config: z.record(z.string(), z.unknown()).describe('As it was posted, with a placeholder for each secret.'),
});

const cronTrigger = z.strictObject({
  kind: z.literal('cron'),
  params: z.strictObject(
    {
      expression: z
        .string('must be a cron expression that has a next time, such as "0 3 * * *"')
        .max(200, { abort: true })
        .refine(isCron, 'must be a cron expression that has a next time, such as "0 3 * * *"'),
      timezone: z
        .string('must be text')
        .refine(isTimeZone, 'must be an IANA time zone, such as Europe/Berlin')
        .default('UTC'),
    },
    'must be an object with expression',
  ),
});

const intervalTrigger = z.strictObject({
  kind: z.literal('interval'),
  params: z.strictObject(
    {
      every: z
        .string('must be a duration with a unit, such as 30m or 1d')
        .regex(DURATION, { abort: true })
        .refine((value) => durationMs(value) >= 1000 && durationMs(value) <= durationMs('366d'), 'must be 1s to 366d')
        .describe("From the end of the job's last run."),
    },
    'must be an object with every',
  ),
});

export const scheduleSchema = z.discriminatedUnion('kind', [cronTrigger, intervalTrigger], {
  error: ({ code }) => (code === 'invalid_union' ? 'must be cron or interval' : 'must be an object'),
});

const triggerFacts = {
  id: z.string(),
  job_id: z.string(),
  created_at: time,
  next_run_at: time.nullable().describe('Null for an interval while its job has an unfinished run.'),
};

export const triggerSchema = z.discriminatedUnion('kind', [
  cronTrigger.extend(triggerFacts),
  intervalTrigger.extend(triggerFacts),
]);

export const logSchema = z.strictObject({ time, level: z.enum(['info', 'warning', 'error']), message: z.string() });

export const outcomeSchema = z.enum(
  ['indexed', 'skipped', 'gone', 'failed'],
  'must be indexed, skipped, gone or failed',
);

export const pageSchema = z.strictObject({
  url: z.string(),
  outcome: outcomeSchema,
  reason: z.string().optional(),
  path: z.string().optional().describe('How it was read. A URL that was never requested has none.'),
  duration_ms: tally.optional(),
});

export type Status = z.output<typeof statusSchema>;
export type Run = z.output<typeof runSchema>;
export type JobSummary = z.output<typeof jobSummarySchema>;
export type ServedJob = z.output<typeof jobSchema>;
export type Schedule = z.output<typeof scheduleSchema>;
export type Trigger = z.output<typeof triggerSchema>;
export type LogLine = z.output<typeof logSchema>;
export type RunPage = z.output<typeof pageSchema>;

export type Entry = { kind: 'log'; data: LogLine } | { kind: 'page'; data: RunPage };
