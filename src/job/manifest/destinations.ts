import type { Action, Pipeline } from '../../model/pipeline.ts';
import { checkOptions } from '../check-options.ts';
import type { FrontEnd } from '../front-end.ts';
import { meiliDestination } from '../meili-destination.ts';
import { crawlSchema } from '../options.ts';
import { mistakeAt } from './manifest-error.ts';
import { type Folder, resolvePath } from './paths.ts';
import { pipelinesSchema } from './pipelines-schema.ts';
import type { Config } from './schema.ts';
import type { Options } from './settings.ts';
import { refuseSharedDestinations } from './shared-destinations.ts';
import { toPipelines } from './to-pipelines.ts';

interface Context extends Folder {
  frontEnd: FrontEnd;
  overrides?: Options;
}

/** A manifest's pipelines, and the options that keep pages from going anywhere else. */
export function destinationsOf(config: Config, context: Context): { pipelines?: Pipeline[]; options?: Options } {
  if (config.pipelines === undefined) return {};
  const { folder, frontEnd, overrides = {} } = context;
  const idle = (['meili_url', 'meili_key', 'index'] as const).find((key) => config.publishing?.[key] !== undefined);
  if (idle) throw mistakeAt(['config', 'publishing', idle], 'has no effect beside pipelines; use a meilisearch action');

  for (const [index, { actions }] of config.pipelines.entries()) {
    const at = actions.findIndex((action) => action.kind === 'postgres' && !action.params?.database_url);
    if (at === -1 || frontEnd.env.DATABASE_URL) continue;
    const advice = 'needs database_url in its params; to take it from .env, write database_url: ${DATABASE_URL}';
    throw mistakeAt(['config', 'pipelines', index, 'actions', at], advice);
  }

  const written = toPipelines(pipelinesSchema.parse(config.pipelines), { baseDir: folder, env: frontEnd.env });
  refuseSharedDestinations(written);
  const pipelines = written.map((pipeline, index) => ({
    ...pipeline,
    actions: pipeline.actions.flatMap((action, at) => {
      if ('path' in action) resolvePath(action.path, 'write', ['config', 'pipelines', index, 'actions', at], context);
      return overridden(action, overrides, frontEnd);
    }),
  }));
  const hasMeili = written.some(({ actions }) => actions.some(({ kind }) => kind === 'meilisearch'));
  const addsMeili = overrides.meiliUrl !== undefined && !hasMeili;
  return { pipelines, options: addsMeili ? {} : { meili: false, meiliUrl: undefined } };
}

function overridden(action: Action, overrides: Options, frontEnd: FrontEnd): Action[] {
  if (action.kind !== 'meilisearch') return [action];
  const { meili, meiliUrl = action.url, meiliKey = action.key, index = action.index } = overrides;
  if (meili === false) return [];
  const options = checkOptions(crawlSchema, { seeds: [], meiliUrl, meiliKey, index }, frontEnd);
  const { url, key } = meiliDestination(options, { ...frontEnd, env: {} }) ?? action;
  return [{ ...action, url, key, index }];
}
