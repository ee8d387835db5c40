import type { Path } from '../../job/manifest/manifest-error.ts';
import type { Config } from '../../job/manifest/schema.ts';
import { isSignedIn, type Job, type MeiliDestination } from '../../model/job.ts';
import type { Pipeline } from '../../model/pipeline.ts';
import { invalid } from '../service-error.ts';

/** Where a job names no Meilisearch, or the server's own, it gets that one. This is the only way to the server's key. */
export function withServerMeili(job: Job, config: Config, server: MeiliDestination | undefined): Job {
  const lend = (url: string, own: { key?: string; index?: string }): Omit<MeiliDestination, 'optional'> => ({
    url,
    key: own.key?.trim() || server?.key,
    index: own.index ?? server?.index ?? '',
    proxy: server?.proxy,
    trusted: true,
  });

  if (job.pipelines) {
    const pipelines = job.pipelines.map((pipeline, index): Pipeline => {
      const actions = pipeline.actions.map((action, at) => {
        const written = config.pipelines?.[index]?.actions[at];
        if (action.kind !== 'meilisearch' || written?.kind !== 'meilisearch') return action;
        if (written.params?.url !== undefined && action.url !== server?.url) return action;
        if (!server) throw noServer(['config', 'pipelines', index, 'actions', at, 'params', 'url']);
        return { ...action, ...lend(server.url, written.params ?? {}) };
      });
      return { ...pipeline, actions };
    });
    return { ...job, pipelines };
  }

  const { meili = true, meili_key: key, index } = config.publishing ?? {};
  if (!meili || (job.meili && job.meili.url !== server?.url)) return job;
  if (!server && (key ?? index) !== undefined) throw noServer(['config', 'publishing', 'meili_url']);
  const optional = server?.optional === true && !job.meili;
  // What is read behind a login goes only to a server that somebody named.
  if (!server || (optional && isSignedIn(job))) return job;
  return { ...job, meili: { ...lend(server.url, { key, index }), optional } };
}

function noServer(path: Path): Error {
  return invalid(path, 'is missing, and this server has no Meilisearch of its own');
}
