import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { handbook } from './handbook.mjs';
import { installInCache, unlessDone } from './install.mjs';

/** Docusaurus writes its origin into canonical links, and the port is not known until the site is served. */
export const BUILT_FOR = 'http://handbook.invalid';

/** Builds the hydrated site, unless its source is unchanged, and returns the folder to serve. */
export function buildHandbook() {
  const folder = installInCache('handbook');
  const { files } = handbook();
  const settings = ['package.json', 'docusaurus.config.mjs'].map((name) => readFileSync(join(folder, name), 'utf8'));
  const hash = createHash('sha1').update(JSON.stringify([BUILT_FOR, settings, files]));

  unlessDone(join(folder, 'build/.built-from'), hash.digest('hex'), () => {
    console.error('Building the Docusaurus site.');
    rmSync(join(folder, 'docs'), { recursive: true, force: true });
    for (const [name, text] of files) {
      const file = join(folder, 'docs', name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    execFileSync(process.execPath, ['node_modules/@docusaurus/core/bin/docusaurus.mjs', 'build'], {
      cwd: folder,
      env: { ...process.env, SITE_ORIGIN: BUILT_FOR, NO_UPDATE_NOTIFIER: '1' },
      stdio: 'pipe',
    });
  });
  return join(folder, 'build');
}
