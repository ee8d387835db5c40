import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** Bundles src/in-page into dist/in-page.js. Every document evaluates it, so it is minified. */
export async function bundleInPage() {
  await build({
    absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
    entryPoints: ['src/in-page/main.ts'],
    outfile: 'dist/in-page.js',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'chrome120',
    // Shadows the globals that pages are known to replace, before any page script can.
    banner: { js: '{const {Map,Set,WeakMap,WeakSet,Promise,Proxy,URL,Event,Error,String,Number}=globalThis;' },
    footer: { js: '}' },
  });
}
