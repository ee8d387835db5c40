import type { Action, Pipeline } from '../../model/pipeline.ts';
import { mistakeAt } from './manifest-error.ts';

/** Each action makes its destination mirror its own pages, so two with one destination would undo each other. */
export function refuseSharedDestinations(pipelines: Pipeline[]): void {
  const owners = new Map<string, string>();
  for (const [index, pipeline] of pipelines.entries()) {
    if (pipelines.findIndex(({ name }) => name === pipeline.name) < index) {
      throw mistakeAt(['config', 'pipelines', index, 'name'], 'is also the name of an earlier pipeline');
    }
    for (const [at, action] of pipeline.actions.entries()) {
      const place = JSON.stringify([action.kind, ...placeOf(action, pipeline)]);
      const owner = owners.get(place);
      if (owner !== undefined) {
        throw mistakeAt(['config', 'pipelines', index, 'actions', at], `would undo what ${owner} delivers there`);
      }
      owners.set(place, pipeline.name);
    }
  }
}

function placeOf(action: Action, { name, steps }: Pipeline): string[] {
  switch (action.kind) {
    case 'to_blob':
      return [action.path, steps.find((step) => step.kind === 'extractor')?.format ?? 'markdown'];
    case 'jsonl':
    case 'pdf':
      return [action.path];
    case 'meilisearch':
      return [action.url, action.index];
    case 'postgres':
      return [action.url];
    case 'webhook':
      return [action.url, name];
  }
}
