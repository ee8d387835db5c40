import type { SnapshotElement } from '../model/snapshot.ts';
import { anchorOf } from './anchors.ts';
import type { Heading } from './article/article-writer.ts';

/** The section that an element opens, if any. `ancestors` runs from the root to its parent. */
export function headingOf(
  element: SnapshotElement,
  ancestors: SnapshotElement[],
  pageUrl: string,
): Heading | undefined {
  const level = levelOf(element);
  return level === undefined ? undefined : { level, anchor: anchorOf(element, ancestors, pageUrl) };
}

function levelOf({ tag, attrs }: SnapshotElement): number | undefined {
  if (tag.length === 2 && /h[1-6]/.test(tag)) return Number(tag[1]);
  return attrs.role === 'heading' ? Math.min(6, Math.max(1, Number(attrs['aria-level']) || 2)) : undefined;
}
