import type { PageRecord } from '../model/page-record.ts';

/** A changed page is needed twice: for the plan, and to write it. This much text is held between the two. */
const MAX_HELD_CHARS = 16_000_000;
const PAGE_OVERHEAD_CHARS = 4000;

/** Memoizes functions of a page's key, but only for the first pages, up to `MAX_HELD_CHARS`, and for the latest call. */
export function holdingSome(
  pages: ReadonlyMap<string, PageRecord>,
): <T>(make: (key: string) => T) => (key: string) => T {
  let chars = 0;
  const keys = new Set<string>();
  for (const { key, text } of pages.values()) {
    chars += text ? text.length + PAGE_OVERHEAD_CHARS : 0;
    if (chars > MAX_HELD_CHARS) break;
    keys.add(key);
  }
  return <T>(make: (key: string) => T) => {
    const held = new Map<string, T>();
    let latest: { key: string; value: T } | undefined;
    return (key) => {
      if (latest?.key !== key) latest = { key, value: held.get(key) ?? make(key) };
      if (keys.has(key)) held.set(key, latest.value);
      return latest.value;
    };
  };
}
