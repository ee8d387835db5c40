import { withoutQuery } from '../../model/url-parts.ts';
import type { Resource } from '../../model/visit.ts';

/** The site's own requests that went wrong, and whose path no later request got an answer from. */
export function failedRequests(resources: Resource[]): Resource[] {
  const byPath = new Map<string, Resource>();
  for (const resource of resources) {
    if (!resource.own || resource.type === 'socket' || resource.error === 'aborted') continue;
    const path = withoutQuery(resource.url);
    const { status, error, type } = resource;
    // Missing data may be the truth.
    const hasFailed =
      status === undefined || status >= (type === 'data' ? 500 : 400) || status === 429 || error !== undefined;
    if (!hasFailed) byPath.delete(path);
    else if (status !== undefined || error !== undefined || !hadAnswer(resources, path)) byPath.set(path, resource);
  }
  return [...byPath.values()];
}

/**
 * A script or a style sheet that was answered with an error, which Chromium reports as aborted. That may be a broken
 * deploy, or have been so for years.
 */
export function missingCode(resources: Resource[]): Resource | undefined {
  return resources.find(({ own, type, status = 0 }) => own && (type === 'script' || type === 'style') && status >= 400);
}

export function describeFailure({ url, status, error }: Resource): string {
  return `${url}: ${status !== undefined && status >= 400 ? `HTTP ${status}` : (error ?? 'no answer')}`;
}

/** A poll is nearly always caught with one round under way. */
function hadAnswer(resources: Resource[], path: string): boolean {
  return resources.some(({ url, status }) => status !== undefined && withoutQuery(url) === path);
}
