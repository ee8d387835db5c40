import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findInstalledBrowser } from '../../src/visit/browser/find-browser.ts';
import { numbered, star, subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { type Handler, json, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { cookie, published } from './locks.ts';

/** The real browser, started by a script that notes the id of its process group. */
async function tracedBrowser(): Promise<{ browserPath: string; kill: () => void }> {
  const browserPath = join(tempDir(), 'browser');
  const real = await findInstalledBrowser({ headed: false });
  writeFileSync(browserPath, `#!/bin/sh\necho $$ > "$0.pid"\nexec '${real}' "$@"\n`, { mode: 0o755 });
  return { browserPath, kill: () => process.kill(-Number(readFileSync(`${browserPath}.pid`, 'utf8')), 'SIGKILL') };
}

test.skipIf(process.platform === 'win32')('tokens that work only once hold across tabs and a new browser', async () => {
  const { browserPath, kill } = await tracedBrowser();
  let serial = 0;
  const refresh: Handler = ({ headers }) =>
    headers.cookie === `sid=${serial}` && headers.token === `${serial},${serial}`
      ? json(++serial, { 'set-cookie': `sid=${serial}; Path=/` })
      : status(401);
  const view = scripted(`
    const token = await get('/auth/refresh', { method: 'POST', headers: { token: [localStorage.token, sessionStorage.token].join() } });
    localStorage.token = sessionStorage.token = token;
    say('serial ' + token);
    main.insertAdjacentHTML('beforeend', '<a href="/p' + token + '">Next</a>');`);
  const { site, crawl, dataDir } = await subject({ ...star(0), '/auth/refresh': refresh });
  for (const path of ['/', ...numbered(3)]) site.routes[path] = view;
  site.routes['/p2'] = () => (site.hits('/p2') === 1 ? kill() : view);
  const items = [{ name: 'token', value: '0' }];
  const storageState = {
    cookies: [cookie('sid', '0')],
    origins: [{ origin: site.origin, localStorage: items, sessionStorage: items }],
  };

  const result = await crawl({ render: 'auto', maxRetries: 1, browserPath, storageState });

  expect(result.notices).toContain('The browser has died. Starting another.');
  expect((await published(dataDir, result)).match(/serial \d/g)?.sort()).toEqual([
    'serial 1',
    'serial 2',
    'serial 3',
    'serial 4',
  ]);
});
