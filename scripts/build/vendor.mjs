import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../setup/paths.mjs';

/** BullMQ tries these and does without them. */
const OPTIONAL = ['@valkey/valkey-glide', 'msgpackr-extract', 'redis'];

/** Bundles each module of src/vendor with the packages that users do not install. */
export function bundleVendor() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return build({
    absWorkingDir: ROOT,
    entryPoints: readdirSync(join(ROOT, 'src', 'vendor')).map((file) => `src/vendor/${file}`),
    outdir: 'dist/vendor',
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    external: [...Object.keys(dependencies), ...OPTIONAL],
    // What is bundled calls `require`, which an ES module lacks.
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    metafile: true,
  });
}
