import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../setup/paths.mjs';
import { CMAPS } from './pdf-reader.mjs';

export const LICENCES = 'THIRD-PARTY-LICENSES.txt';

/**
 * Writes the licence of each package that went into a bundle.
 * @param {import('esbuild').Metafile[]} metafiles
 */
export function writeLicences(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs).flatMap((file) => Object.keys(file.inputs)));
  const folders = new Set(inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(join(ROOT, folder))).sort();
  notices.push('pdfjs-dist includes core-js (MIT), copyright Denis Pushkarev: https://github.com/zloirock/core-js\n');
  notices.push(`The character maps of pdfjs-dist\n\n${readFileSync(join(CMAPS, 'LICENSE'), 'utf8').trim()}\n`);
  writeFileSync(join(ROOT, 'dist', LICENCES), notices.join(`\n${'-'.repeat(80)}\n\n`));
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
}
