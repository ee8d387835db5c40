// The box that needs no server. It reads the files that were exported beside it.
import { type Pagefind, StaticIndex } from '../../query/static-index.ts';
import { mountBox, SCRIPT } from './mount.ts';

const addressOf = (path: string): string => new URL(path, SCRIPT.src).href;

async function readJson(path: string, cache?: RequestCache): Promise<unknown> {
  const response = await fetch(addressOf(path), { cache });
  if (!response.ok) throw new Error(`${response.url} answers HTTP ${response.status}.`);
  return response.json();
}

async function openIndex(): Promise<StaticIndex> {
  const pagefind = (await import(addressOf('pagefind/pagefind.js'))) as Pagefind;
  return StaticIndex.open(pagefind, addressOf('pagefind/'), readJson);
}

let index: Promise<StaticIndex> | undefined;

mountBox(async (query) => {
  try {
    return await (await (index ??= openIndex())).search(query);
  } catch (error) {
    // A deploy may have replaced the files, so the next search starts afresh.
    index = undefined;
    throw error;
  }
});
