import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { findInstalledBrowser } from '../../src/visit/browser/find-browser.ts';
import { startProcess } from '../support/process.ts';
import { app, html, serve, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { basic, locked } from './locks.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const hasWindow = spawnSync('xvfb-run', ['--help']).status === 0 && (await findInstalledBrowser({ headed: true }));

test.skipIf(!hasWindow)('login saves all that the site has stored, in a file for its user alone', async () => {
  const signsIn = `
    localStorage.a = 'local'; sessionStorage.b = 'session';
    await new Promise((onsuccess) => Object.assign(indexedDB.open('auth'), { onsuccess, onupgradeneeded: ({ target }) => target.result.createObjectStore('keys').put('stored', 'c') }));
    await fetch('/done');`;
  const routes = { '/': html(app('Home', signsIn), { 'set-cookie': 'sid=member-1; HttpOnly' }), '/done': text('') };
  const site = await serve(locked(routes, ({ headers }) => headers.authorization === basic('ann:outer-pw-1')));
  const file = join(tempDir(), 'state.json');
  writeFileSync(file, '', { mode: 0o644 });

  const login = startProcess('xvfb-run', ['-a', process.execPath, MAIN, 'login', site.origin, '-o', file], {
    env: { RENDER_CRAWL_BASIC_AUTH: 'ann:outer-pw-1' },
  });
  await Promise.all([login.printed(/press Enter/), site.requested(({ path }) => path === '/done')]);
  login.child.stdin.write('\n');
  const { code, stdout, stderr } = await login.finished;

  expect(code).toBe(0);
  expect(stdout + stderr).not.toMatch(/member-1|outer-pw-1/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(file, 'utf8')) as Session).toMatchObject({
    cookies: [{ name: 'sid', value: 'member-1' }],
    origins: [
      {
        origin: site.origin,
        localStorage: [{ name: 'a', value: 'local' }],
        sessionStorage: [{ name: 'b', value: 'session' }],
        indexedDB: [{ name: 'auth' }],
      },
    ],
  });
});
