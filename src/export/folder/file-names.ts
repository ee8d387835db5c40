import { unescape } from 'node:querystring';
import { sha256 } from '../../runtime/sha256.ts';
import { isHashRoute } from '../../url/normalize.ts';

const PAGE_EXTENSION = /(?<=.)\.(?:x?html?|php|aspx?|jsp|md)$/i;
const UNSAFE = /(?:[^\p{L}\p{N}\p{M}._=+@,-]|\p{Default_Ignorable_Code_Point})+/gu;
/** Windows takes these for devices, with any extension. */
const DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?=\.|$)/i;
const MAX_NAME_BYTES = 100;
/** Leaves room for the folder's own path within the 260 characters that many Windows programs take. */
const MAX_PATH = 160;

/** A page's preferred path: folders, then a name without an extension. Two URLs may well want the same. */
export function wantedPath(url: string, withHost: boolean): string[] {
  const { host, pathname, search, hash } = new URL(url);
  const [, route = '', routeQuery = ''] = isHashRoute(hash) ? (/^#!?\/?([^?]*)(.*)/s.exec(hash) ?? []) : [];
  const path = route === '' ? pathname : `${pathname.replace(/\/index\.\w+$/, '')}/${route}`;
  const folders = path.split('/');
  const base = folders.pop()?.replace(PAGE_EXTENSION, '') || 'index';
  const query = (search + routeQuery).replace(/[?&]/g, '_');

  const names = [...(withHost ? [host] : []), ...folders.filter(Boolean), base + query].map(safeName);
  if (names.join('/').length <= MAX_PATH) return names;
  const name = `${cut(names.pop() ?? '', 40)}-${shortHash(url)}`;
  while (names.join('/').length + name.length >= MAX_PATH) names.pop();
  return [...names, name];
}

/** One name that every file system takes. It is never hidden, so no site can write `.git` or `.github`. */
export function safeName(escaped: string): string {
  const name = unescape(escaped)
    .normalize('NFC')
    .replace(UNSAFE, '-')
    .replace(/^[.-]|\.$/g, '_')
    .replace(DEVICE, '$&_');
  return Buffer.byteLength(name) > MAX_NAME_BYTES ? `${cut(name, MAX_NAME_BYTES - 9)}-${shortHash(escaped)}` : name;
}

/** The same for all the names that some file system takes for one. */
export function foldName(name: string): string {
  return name.normalize('NFKD').toLowerCase().toUpperCase().normalize('NFKD');
}

export function shortHash(text: string, length = 8): string {
  return sha256(text).slice(0, length);
}

function cut(name: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(bytes));
  return name.slice(0, read);
}
