import type { PostgresAction } from '../../model/pipeline.ts';
import { checkPostgres, writePostgres } from '../postgres/write-postgres.ts';
import { extrasOf } from './extractors.ts';
import type { Outlet, OutletContext } from './sink.ts';

export async function openPostgres({ url }: PostgresAction, { job, pipeline, signal }: OutletContext): Promise<Outlet> {
  const { dataDir, forcePrune, publicOnly } = job;
  const options = { url, signal, publicOnly, dataDir, forcePrune, isOwnRun: true };
  return {
    destination: await checkPostgres(options, job.dryRun),
    deliver: (shipment) =>
      writePostgres({ ...shipment, ...options, extrasOf: (page) => extrasOf(page, pipeline.steps) }),
  };
}
