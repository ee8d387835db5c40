import type { SearchHints } from '../../model/search-hints.ts';
import { cleanText } from '../../model/text.ts';
import { sha256 } from '../../runtime/sha256.ts';

/** The fields of a record that search goes by, and that can change while its document stays the same. */
export interface Annotations {
  /** Meilisearch's `distinct` ignores case and the end of a long value, so it gets a hash in place of the URL. */
  distinctKey: string;
  /** It was read by a crawl that was not signed in. */
  isPublic: boolean;
  hints?: SearchHints & { hash: string };
}

/** What a listing gives of them. */
export type ListedAnnotations = Partial<Omit<Annotations, 'hints'>> & { hints?: { hash?: string } };

export const ANNOTATION_FIELDS = ['distinctKey', 'isPublic', 'hints.hash'];

const HASH_CHARS = 24;

export function annotationsOf(recordUrl: string, isPublic: boolean, hints: SearchHints | undefined): Annotations {
  const fields = hints && { ...hints, linkTexts: hints.linkTexts?.map(cleanText) };
  return {
    distinctKey: sha256(recordUrl).slice(0, HASH_CHARS),
    isPublic,
    ...(fields && { hints: { ...fields, hash: sha256(JSON.stringify(fields)).slice(0, HASH_CHARS) } }),
  };
}

export function hasAnnotations(held: ListedAnnotations, { distinctKey, isPublic, hints }: Annotations): boolean {
  return held.distinctKey === distinctKey && held.isPublic === isPublic && (!hints || held.hints?.hash === hints.hash);
}
