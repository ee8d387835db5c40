import type { Action, Pipeline, Step } from '../../model/pipeline.ts';
import { parseAddress, parseServer } from '../address.ts';
import { databaseUrl } from '../database-url.ts';
import { LOCAL_MEILI_URL } from '../defaults.ts';
import { durationMs } from '../duration.ts';
import type { Environment } from '../front-end.ts';
import { usageError } from '../usage-error.ts';
import { resolvePath } from './paths.ts';
import type { ManifestPipelines } from './pipelines-schema.ts';

type ManifestPipeline = ManifestPipelines[number];

export interface PipelineContext {
  /** Relative paths start here. */
  baseDir: string;
  /** Gives a `meilisearch` or `postgres` action the server that it does not name. */
  env: Environment;
}

/** Throws a `usage` error if an action is left without a destination. */
export function toPipelines(pipelines: ManifestPipelines, context: PipelineContext): Pipeline[] {
  return pipelines.map(({ name, steps, actions }, index) => ({
    name: name ?? `pipeline ${index + 1}`,
    steps: steps.map(toStep),
    actions: actions.map((each) => toAction(each, context)),
  }));
}

function toStep(step: ManifestPipeline['steps'][number]): Step {
  if (step.kind === 'asset_resolver') return { kind: step.kind };
  if (step.kind === 'condition') return { kind: step.kind, ...step.params };
  if (step.params.kind !== 'fields') return { kind: step.kind, format: step.params.kind };
  const fields = Object.entries(step.params.fields).map(
    ([name, value]) => [name, typeof value === 'string' ? { selector: value, all: false } : value] as const,
  );
  return { kind: 'fields', fields: Object.fromEntries(fields) };
}

function toAction({ kind, params }: ManifestPipeline['actions'][number], { baseDir, env }: PipelineContext): Action {
  const absolute = (path: string): string => resolvePath(path, 'write', [], { folder: baseDir });
  switch (kind) {
    case 'to_blob':
      return { kind, path: absolute(params.directory) };
    case 'jsonl':
      return { kind, path: absolute(params.file) };
    case 'pdf':
      return { kind, path: absolute(params.file), title: params.title };
    case 'meilisearch': {
      const usual = env.MEILISEARCH_URL || LOCAL_MEILI_URL;
      const url = parseServer(params.url ?? usual);
      if (url === undefined) {
        throw usageError('MEILISEARCH_URL must be an http or https URL without a password or a query.');
      }

      // The environment's key belongs to the environment's server.
      const usualKey = parseAddress(usual)?.origin === new URL(url).origin ? env.MEILISEARCH_API_KEY : undefined;
      return { kind, url, key: params.key || usualKey?.trim() || undefined, index: params.index };
    }
    case 'postgres':
      return {
        kind,
        url: databaseUrl(params.database_url, { env, nameOf: () => "the postgres action's database_url" }),
      };
    case 'webhook':
      return {
        kind,
        url: parseAddress(params.url)?.href ?? params.url,
        headers: params.headers,
        secret: params.secret,
        batchSize: params.batch_size,
        timeoutMs: durationMs(params.timeout),
        maxRetries: params.max_retries,
      };
  }
}
