import type { MapUpdate, PageLinks } from '../../model/crawl-map.ts';
import type { Crawl } from './crawl.ts';

export function fetchUpdate({ edition, revision }: Crawl, source: string | undefined): Promise<MapUpdate> {
  return ask('pages', { source: source ?? '', edition, since: String(revision) });
}

export function fetchLinks({ edition }: Crawl, id: number): Promise<PageLinks> {
  return ask('links', { edition, id: String(id) });
}

/** Rejects with a sentence for a person. */
async function ask<Answer>(route: string, query: Record<string, string>): Promise<Answer> {
  const response = await fetch(`/api/map/${route}?${new URLSearchParams(query)}`).catch(() => undefined);
  const answer = (await response?.json().catch(() => undefined)) as (Answer & { error?: string }) | undefined;
  if (response?.ok && answer) return answer;
  throw new Error(answer?.error ?? 'The server does not answer. The map goes on when “render-crawl serve” is back.');
}
