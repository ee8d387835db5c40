import type { PostgresAction } from '../../model/pipeline.ts';
import { checkPostgres, writePostgres } from '../postgres/write-postgres.ts';
import { extrasOf } from './extractors.ts';
import type { Sink, SinkContext } from './sink.ts';

export async function openPostgres({ url }: PostgresAction, { job, pipeline, signal }: SinkContext): Promise<Sink> {
  const { dataDir, forcePrune, publicOnly } = job;
  const options = { url, signal, publicOnly, dataDir, forcePrune, isOwnRun: true };
  return {
    destination: await checkPostgres(options, job.dryRun),
    deliver: (batch) => writePostgres({ ...batch, ...options, extrasOf: (page) => extrasOf(page, pipeline.steps) }),
  };
}
