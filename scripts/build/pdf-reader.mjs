import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { ROOT } from '../setup/paths.mjs';

export const CMAPS = join(ROOT, 'node_modules', 'pdfjs-dist', 'cmaps');

/** Bundles src/pdf-reader with pdf.js and its character maps. Compressed, that takes half the room in an install. */
export async function bundlePdfReader() {
  const names = readdirSync(CMAPS).filter((name) => name.endsWith('.bcmap'));
  const cmaps = Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(CMAPS, name), 'base64')]));
  const result = await build({
    absWorkingDir: ROOT,
    entryPoints: ['src/pdf-reader/main.ts'],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'chrome120',
    // pdf.js reads `import.meta.url` only to find files, and it gets none.
    define: { CMAPS: JSON.stringify(cmaps), 'import.meta.url': '""' },
    write: false,
    metafile: true,
  });
  writeFileSync(join(ROOT, 'dist', 'pdf-reader.js.gz'), gzipSync(result.outputFiles.map(({ text }) => text).join('')));
  return result;
}
