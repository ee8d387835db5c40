import { withoutQuery } from '../../model/url-parts.ts';
import type { Resource } from '../../model/visit.ts';

/** The site's own requests that went wrong, and whose path no later request got an answer from. */
export function failedRequests(resources: Resource[]): Resource[] {
  const byPath = new Map<string, Resource>();
  for (const resource of resources) {
    if (!resource.own || resource.type === 'socket' || resource.error === 'aborted') continue;
    const path = withoutQuery(resource.url);
    const { status, error, type } = resource;
    // A missing script is a broken deploy, while missing data may be the truth.
    const hasFailed =
      status === undefined || status >= (type === 'data' ? 500 : 400) || status === 429 || error !== undefined;
    if (!hasFailed) byPath.delete(path);
    else if (status !== undefined || error !== undefined || !hadAnswer(resources, path)) byPath.set(path, resource);
  }
  return [...byPath.values()];
}

/** A poll is nearly always caught with one round under way. */
function hadAnswer(resources: Resource[], path: string): boolean {
  return resources.some(({ url, status }) => status !== undefined && withoutQuery(url) === path);
}
