import type { SnapshotElement } from '../model/snapshot.ts';
import { find } from './tree.ts';

const OVERLAY_TAGS = new Set(['vite-error-overlay', 'rsbuild-error-overlay', 'astro-error-overlay']);
const OVERLAY_IDS = new Set([
  'webpack-dev-server-client-overlay',
  'react-refresh-overlay',
  'rspack-dev-server-client-overlay',
]);

/** Whether a development server has covered the page with an error. */
export function hasErrorOverlay(root: SnapshotElement): boolean {
  const isOverlay = ({ tag, attrs }: SnapshotElement): boolean =>
    OVERLAY_TAGS.has(tag) ||
    (attrs.id !== undefined && OVERLAY_IDS.has(attrs.id)) ||
    attrs['data-nextjs-dialog'] !== undefined;
  return find(root, isOverlay) !== undefined;
}

/** The toolbars of development servers, which are no content even when all is well. */
export const DEV_TOOLS: ReadonlySet<string> = new Set([
  'nextjs-portal',
  'astro-dev-toolbar',
  'nuxt-devtools-container',
]);
