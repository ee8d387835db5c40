import type { PageRecord } from '../model/page-record.ts';

/** A page that is written is passed over twice. This much text is held meanwhile, and the rest is decoded anew. */
const MAX_HELD_CHARS = 16_000_000;
const PAGE_OVERHEAD_CHARS = 4000;

/** Wraps functions so that they keep their results: for the first pages, as far as `MAX_HELD_CHARS` goes, and the latest. */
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
