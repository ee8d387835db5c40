import type { OriginStorage, StorageItem } from '../model/session.ts';
import { uncurry } from './natives.ts';

const keyAt = uncurry<Storage, [number], string | null>(Storage.prototype, 'key');
const getItem = uncurry<Storage, [string], string | null>(Storage.prototype, 'getItem');
const setItem = uncurry<Storage, [string, string], void>(Storage.prototype, 'setItem');
const clear = uncurry<Storage, [], void>(Storage.prototype, 'clear');

type Area = 'localStorage' | 'sessionStorage';

export function readStorage(): OriginStorage {
  return { origin: location.origin, localStorage: itemsOf('localStorage'), sessionStorage: itemsOf('sessionStorage') };
}

export function hasStorage(): boolean {
  return areaOf('localStorage') !== undefined;
}

export function readCookies(): string {
  try {
    return document.cookie;
  } catch {
    return ''; // A sandboxed document has none.
  }
}

export function writeStorage(saved: OriginStorage): void {
  for (const name of ['localStorage', 'sessionStorage'] as const) {
    const area = areaOf(name);
    if (!area) continue;
    clear(area);
    for (const item of saved[name] ?? []) setItem(area, item.name, item.value);
  }
  window.name = '';
}

function itemsOf(name: Area): StorageItem[] {
  const area = areaOf(name);
  const items: StorageItem[] = [];
  for (let index = 0; area && index < area.length; index++) {
    const key = keyAt(area, index) ?? '';
    items.push({ name: key, value: getItem(area, key) ?? '' });
  }
  return items;
}

function areaOf(name: Area): Storage | undefined {
  try {
    return window[name];
  } catch {
    return undefined; // A sandboxed or empty document has none.
  }
}
