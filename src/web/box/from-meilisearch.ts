// The box that asks Meilisearch, with the address and the search-only key that its tag names.
import type { Asker, MeiliAnswer } from '../../query/meili/asker.ts';
import { searchRecords } from '../../query/meili/search.ts';
import { mountBox, SCRIPT } from './mount.ts';

/** Fewer than a server reads, since each page's text crosses the visitor's connection. */
const WINDOW = 16;

const { url = '', index: indexUid, key } = SCRIPT.dataset;

const ask: Asker = async (searches) => {
  const response = await fetch(`${url.replace(/\/$/, '')}/multi-search`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${key}` },
    body: JSON.stringify({ queries: searches.map((search) => ({ ...search, indexUid })) }),
  });
  const { results, code, message } = (await response.json()) as {
    results?: MeiliAnswer[];
    code?: string;
    message?: string;
  };
  if (!results) throw Object.assign(new Error(message), { fault: { code } });
  return results;
};

mountBox((query) => searchRecords(ask, query, WINDOW));
