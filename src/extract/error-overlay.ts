import type { SnapshotElement } from '../model/snapshot.ts';
import { find, textOf } from './tree.ts';

const OVERLAY_TAGS = new Set(['vite-error-overlay', 'rsbuild-error-overlay', 'astro-error-overlay']);
const OVERLAY_IDS = new Set([
  'webpack-dev-server-client-overlay',
  'react-refresh-overlay',
  'rspack-dev-server-client-overlay',
]);

/** Whether a development server has covered the page with an error, or PHP has written one where it broke off. */
export function hasErrorOverlay(root: SnapshotElement): boolean {
  const isOverlay = ({ tag, attrs, children }: SnapshotElement): boolean =>
    OVERLAY_TAGS.has(tag) ||
    (attrs.id !== undefined && OVERLAY_IDS.has(attrs.id)) ||
    attrs['data-nextjs-dialog'] !== undefined ||
    attrs.class === 'wp-die-message' ||
    (tag === 'b' && children[0] === 'Fatal error' && endsAsPhpError(root));
  return find(root, isOverlay) !== undefined;
}

/** Nothing follows a real one, as it does in a page that quotes one. */
function endsAsPhpError(root: SnapshotElement): boolean {
  return / on line \d+$/.test(textOf(root).trimEnd().slice(-30));
}

/** The toolbars of development servers, which are no content even when all is well. */
export const DEV_TOOLS: ReadonlySet<string> = new Set([
  'nextjs-portal',
  'astro-dev-toolbar',
  'nuxt-devtools-container',
]);
