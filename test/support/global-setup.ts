import { bundleInPage } from '../../scripts/bundle-in-page.mjs';

/** Tests import src/ directly, but pages only ever run the bundle. */
export async function setup(): Promise<void> {
  await bundleInPage();
}
