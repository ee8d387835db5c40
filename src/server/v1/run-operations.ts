import { z } from 'zod';
import type { RunQueue } from '../../service/run-queue.ts';
import { logSchema, outcomeSchema, pageSchema, type Run, runSchema, statusSchema } from '../../service/schemas.ts';
import type { Service } from '../../service/service.ts';
import { nextSchema, type Operation, operation, pagingSchema } from './operation.ts';
import { streamRun } from './run-events.ts';

export function runOperations(service: Service): Operation[] {
  const control = (
    verb: string,
    summary: string,
    act: (queue: RunQueue, id: string) => Run | Promise<Run>,
  ): Operation =>
    operation(
      { id: `${verb}Run`, method: 'post', path: `/runs/:id/${verb}`, summary, answer: runSchema },
      ({ param }) => act(service.jobService().queue, param('id')),
    );

  return [
    operation(
      {
        id: 'createRun',
        method: 'post',
        path: '/jobs/:id/runs',
        summary: 'Queue a run',
        status: 201,
        answer: runSchema,
      },
      ({ param, context }) => {
        const run = service.jobService().startRun(param('id'));
        context.header('location', `/v1/runs/${run.id}`);
        return run;
      },
    ),
    operation(
      {
        id: 'listRuns',
        method: 'get',
        path: '/jobs/:id/runs',
        summary: 'List the runs of a job, newest first',
        query: pagingSchema.extend({ status: statusSchema.optional() }),
        answer: z.strictObject({ runs: z.array(runSchema), next: nextSchema }),
      },
      ({ param, query }) => {
        const { items, next } = service.jobService().listRuns(param('id'), query.status, query);
        return { runs: items, next };
      },
    ),
    operation(
      { id: 'getRun', method: 'get', path: '/runs/:id', summary: 'Read a run', answer: runSchema },
      ({ param }) => service.jobService().tracker.get(param('id')),
    ),
    operation(
      {
        id: 'listRunLogs',
        method: 'get',
        path: '/runs/:id/logs',
        summary: 'Read the log of a run, oldest first',
        query: pagingSchema,
        answer: z.strictObject({ logs: z.array(logSchema), next: nextSchema }),
      },
      ({ param, query }) => {
        const { store, tracker } = service.jobService();
        const { items, next } = store.entries.logs(tracker.get(param('id')).id, query);
        return { logs: items, next };
      },
    ),
    operation(
      {
        id: 'listRunPages',
        method: 'get',
        path: '/runs/:id/pages',
        summary: 'List the pages of a run, in the order of their visits',
        query: pagingSchema.extend({ outcome: outcomeSchema.optional() }),
        answer: z.strictObject({ pages: z.array(pageSchema), next: nextSchema }),
      },
      ({ param, query }) => {
        const { store, tracker } = service.jobService();
        const { items, next } = store.entries.pages(tracker.get(param('id')).id, query.outcome, query);
        return { pages: items, next };
      },
    ),
    operation(
      {
        id: 'followRun',
        method: 'get',
        path: '/runs/:id/events',
        summary: 'Follow a run to its end, as server-sent events named log, page and run',
      },
      ({ param, context }) => streamRun(context, service.jobService(), param('id')),
    ),
    control('pause', 'Pause a run, and keep what it has read', (queue, id) => queue.halt(id, 'paused')),
    control('resume', 'Queue a paused run again', (queue, id) => queue.resume(id)),
    control('stop', 'End a run without publishing', (queue, id) => queue.halt(id, 'stopped')),
  ];
}
