import { z } from 'zod';
import { manifestSchema } from '../../job/manifest/schema.ts';
import { jobSchema, jobSummarySchema, scheduleSchema, triggerSchema } from '../../service/schemas.ts';
import type { Service } from '../../service/service.ts';
import { checked, nextSchema, type Operation, operation, pagingSchema } from './operation.ts';

/** What an answer adds to a manifest. It is ignored in a request, so that a job can be put back as it was read. */
const ADDED_KEYS = new Set(Object.keys(jobSchema.shape).filter((key) => !(key in manifestSchema.shape)));

function manifestIn(body: unknown): unknown {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) return body;
  return Object.fromEntries(Object.entries(body).filter(([key]) => !ADDED_KEYS.has(key)));
}

export function jobOperations(service: Service): Operation[] {
  return [
    operation(
      {
        id: 'createJob',
        method: 'post',
        path: '/jobs',
        summary: 'Create a job from a manifest',
        query: z.strictObject({
          create_run: z.enum(['true', 'false'], 'must be true or false').optional().describe('Starts it at once.'),
        }),
        body: manifestSchema,
        status: 201,
        answer: jobSchema,
      },
      async ({ body, query, context }) => {
        const job = await service.createJob(manifestIn(body), query.create_run === 'true');
        context.header('location', `/v1/jobs/${job.id}`);
        return job;
      },
    ),
    operation(
      {
        id: 'listJobs',
        method: 'get',
        path: '/jobs',
        summary: 'List jobs, newest first',
        query: pagingSchema.extend({
          label: z.array(z.string()).optional().describe('`NAME=VALUE` or `NAME`. A job must have them all.'),
        }),
        answer: z.strictObject({ jobs: z.array(jobSummarySchema), next: nextSchema }),
      },
      ({ query }) => {
        const { items, next } = service.jobService().listJobs(query.label ?? [], query);
        return { jobs: items, next };
      },
    ),
    operation(
      { id: 'getJob', method: 'get', path: '/jobs/:id', summary: 'Read a job', answer: jobSchema },
      ({ param }) => service.jobService().getJob(param('id')),
    ),
    operation(
      {
        id: 'replaceJob',
        method: 'put',
        path: '/jobs/:id',
        summary: 'Replace the manifest of a job; a placeholder keeps its secret',
        body: manifestSchema,
        answer: jobSchema,
      },
      ({ param, body }) => service.jobService().replaceJob(param('id'), manifestIn(body)),
    ),
    operation(
      { id: 'deleteJob', method: 'delete', path: '/jobs/:id', summary: 'Stop and delete a job', status: 204 },
      ({ param }) => service.jobService().deleteJob(param('id')),
    ),
    ...triggerOperations(service),
  ];
}

function triggerOperations(service: Service): Operation[] {
  const [all, one] = ['/jobs/:id/triggers', '/jobs/:id/triggers/:trigger_id'];
  return [
    operation(
      {
        id: 'createTrigger',
        method: 'post',
        path: all,
        summary: 'Run a job by cron, or at an interval',
        body: scheduleSchema,
        status: 201,
        answer: triggerSchema,
      },
      ({ param, body }) => service.jobService().triggers.add(param('id'), checked(scheduleSchema, body)),
    ),
    operation(
      {
        id: 'listTriggers',
        method: 'get',
        path: all,
        summary: 'List the triggers of a job',
        answer: z.strictObject({ triggers: z.array(triggerSchema) }),
      },
      ({ param }) => ({ triggers: service.jobService().triggers.list(param('id')) }),
    ),
    operation(
      { id: 'getTrigger', method: 'get', path: one, summary: 'Read a trigger', answer: triggerSchema },
      ({ param }) => service.jobService().triggers.get(param('id'), param('trigger_id')),
    ),
    operation(
      { id: 'deleteTrigger', method: 'delete', path: one, summary: 'Delete a trigger', status: 204 },
      ({ param }) => service.jobService().triggers.remove(param('id'), param('trigger_id')),
    ),
  ];
}
