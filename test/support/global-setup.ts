import { bundle } from '../../scripts/build/bundle.mjs';

/** Tests import src/ directly, but pages only ever run the bundle. */
export async function setup(): Promise<void> {
  await bundle();
}
