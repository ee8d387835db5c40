import type { OriginStorage, Session, StorageItem } from '../model/session.ts';

/**
 * The session after a visit that started from `before` and left `after`. Tabs share cookies and `localStorage`, so the
 * latest look at those is right. Each has a `sessionStorage` of its own, of which only the changes count.
 */
export function mergeSession(current: Session, before: Session, after: Session): Session {
  const origins = new Map(current.origins.map((saved) => [saved.origin, saved]));
  for (const { origin, localStorage, sessionStorage } of after.origins) {
    const known: Partial<OriginStorage> = origins.get(origin) ?? {};
    const [was, is] = [
      toMap(before.origins.find((saved) => saved.origin === origin)?.sessionStorage),
      toMap(sessionStorage),
    ];
    const merged = toMap(known.sessionStorage);
    for (const name of was.keys()) if (!is.has(name)) merged.delete(name);
    for (const [name, value] of is) if (was.get(name) !== value) merged.set(name, value);
    const items = [...merged].map(([name, value]) => ({ name, value }));
    origins.set(origin, { ...known, origin, localStorage, sessionStorage: items });
  }
  return { ...current, cookies: after.cookies, origins: [...origins.values()] };
}

function toMap(items: StorageItem[] = []): Map<string, string> {
  return new Map(items.map(({ name, value }) => [name, value]));
}
