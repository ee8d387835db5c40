import type { MapUpdate, PageLinks } from '../../model/crawl-map.ts';
import { fetchJson } from '../fetch-json.ts';
import type { Crawl } from './crawl.ts';

export function fetchUpdate({ edition, revision }: Crawl, source: string | undefined): Promise<MapUpdate> {
  const query = new URLSearchParams({ source: source ?? '', edition, since: String(revision) });
  return fetchJson(`/api/map/pages?${query}`);
}

export function fetchLinks({ edition }: Crawl, id: number): Promise<PageLinks> {
  const query = new URLSearchParams({ edition, id: String(id) });
  return fetchJson(`/api/map/links?${query}`);
}
