// The box that `serve` hands out. It asks the server that it came from.
import type { SearchResult } from '../../model/search.ts';
import { fetchJson } from '../fetch-json.ts';
import { mountBox, SCRIPT } from './mount.ts';

mountBox(({ text, limit, page = 1, preferLang = '' }) => {
  // A browser names the page's origin only to another one, and the server may be behind the site's own.
  const parameters = new URLSearchParams({
    q: text,
    limit: `${limit}`,
    page: `${page}`,
    preferLang,
    origin: location.origin,
  });
  return fetchJson<SearchResult>(new URL(`api/search?${parameters}`, SCRIPT.src).href, { credentials: 'omit' });
});
